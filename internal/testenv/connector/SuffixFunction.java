package connector;

import org.apache.pulsar.functions.api.Context;
import org.apache.pulsar.functions.api.Function;

/** Adds the user config's suffix to each message. */
public class SuffixFunction implements Function<String, String> {
    @Override
    public String process(String message, Context context) {
        return message + context.getUserConfigValueOrDefault("suffix", "");
    }
}
