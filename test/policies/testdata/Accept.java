import org.apache.bookkeeper.mledger.Entry;
import org.apache.pulsar.broker.service.plugin.EntryFilter;
import org.apache.pulsar.broker.service.plugin.FilterContext;

/** An entry filter that lets every message through. */
public class Accept implements EntryFilter {
    @Override
    public FilterResult filterEntry(Entry entry, FilterContext context) {
        return FilterResult.ACCEPT;
    }

    @Override
    public void close() {}
}
