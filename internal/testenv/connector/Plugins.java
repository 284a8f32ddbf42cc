package connector;

import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.pulsar.client.api.CryptoKeyReader;
import org.apache.pulsar.client.api.EncryptionKeyInfo;
import org.apache.pulsar.client.api.Schema;
import org.apache.pulsar.functions.api.Context;
import org.apache.pulsar.functions.api.Function;
import org.apache.pulsar.functions.api.Record;
import org.apache.pulsar.functions.api.WindowContext;
import org.apache.pulsar.functions.api.WindowFunction;
import org.apache.pulsar.io.core.BatchSource;
import org.apache.pulsar.io.core.BatchSourceTriggerer;
import org.apache.pulsar.io.core.SourceContext;

/** The classes that the rarer settings name. The worker checks that each exists and has the right type. */
public class Plugins {
    public static class Window implements WindowFunction<String, String> {
        public String process(Collection<Record<String>> window, WindowContext context) {
            return "window of " + window.size();
        }
    }

    public static class Transform implements Function<byte[], Record<byte[]>> {
        public Record<byte[]> process(byte[] message, Context context) {
            return context.newOutputRecordBuilder(Schema.BYTES).value(new String(message).toUpperCase().getBytes()).build();
        }
    }

    public static class NoKeys implements CryptoKeyReader {
        public NoKeys(Map<String, Object> config) {}

        public EncryptionKeyInfo getPublicKey(String name, Map<String, String> metadata) {
            return null;
        }

        public EncryptionKeyInfo getPrivateKey(String name, Map<String, String> metadata) {
            return null;
        }
    }

    public static class IdleBatch implements BatchSource<String> {
        public void open(Map<String, Object> config, SourceContext context) {}

        public void discover(Consumer<byte[]> tasks) {}

        public void prepare(byte[] task) {}

        public Record<String> readNext() {
            return null;
        }

        public void close() {}
    }

    public static class Never implements BatchSourceTriggerer {
        public void init(Map<String, Object> config, SourceContext context) {}

        public void start(Consumer<String> trigger) {}

        public void stop() {}
    }
}
