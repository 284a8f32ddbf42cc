package connector;

import com.fasterxml.jackson.annotation.JsonCreator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.apache.pulsar.functions.api.Record;
import org.apache.pulsar.io.core.Sink;
import org.apache.pulsar.io.core.SinkContext;

/** Appends each message to the config's file, if it names one. Its failures echo the config, as careless connectors do. */
public class FileSink implements Sink<byte[]> {
    /** The worker builds one to validate a config. */
    public static class Config {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        public Config(Map<String, Object> config) {
            failOn("refuse", config);
        }
    }

    private Map<String, Object> config;

    private static void failOn(String key, Map<String, Object> config) {
        if (config.containsKey(key)) {
            throw new IllegalArgumentException("told to " + key + " by " + config);
        }
    }

    @Override
    public void open(Map<String, Object> config, SinkContext context) {
        failOn("crash", config);
        this.config = config;
    }

    @Override
    public void write(Record<byte[]> record) throws IOException {
        if (config.containsKey("stall")) {
            return;
        }
        if (config.get("file") instanceof String file) {
            String line = config.getOrDefault("prefix", "") + new String(record.getValue()) + "\n";
            Files.writeString(Path.of(file), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
        record.ack();
    }

    @Override
    public void close() {}
}
