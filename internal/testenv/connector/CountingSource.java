package connector;

import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.apache.pulsar.functions.api.Record;
import org.apache.pulsar.io.core.Source;
import org.apache.pulsar.io.core.SourceContext;

/** Sends m0, m1 and so on, up to the config's count, each time it starts. */
public class CountingSource implements Source<String> {
    private final BlockingQueue<String> messages = new ArrayBlockingQueue<>(1000);

    @Override
    public void open(Map<String, Object> config, SourceContext context) {
        for (int i = 0; i < ((Number) config.getOrDefault("count", 0)).intValue(); i++) {
            messages.add("m" + i);
        }
    }

    @Override
    public Record<String> read() throws InterruptedException {
        String message = messages.take();
        return () -> message;
    }

    @Override
    public void close() {}
}
