package recorder;

import java.util.Optional;
import org.apache.pulsar.functions.auth.FunctionAuthProvider;
import org.apache.pulsar.functions.instance.AuthenticationConfig;
import org.apache.pulsar.functions.runtime.RuntimeCustomizer;
import org.apache.pulsar.functions.runtime.thread.ThreadRuntimeFactory;
import org.apache.pulsar.functions.secretsproviderconfigurator.SecretsProviderConfigurator;
import org.apache.pulsar.functions.worker.ConnectorsManager;
import org.apache.pulsar.functions.worker.FunctionsManager;
import org.apache.pulsar.functions.worker.WorkerConfig;

/** The thread runtime ignores functionAuthProviderClassName. This one offers it to the worker, as the other runtimes do. */
public class Threads extends ThreadRuntimeFactory {
    private Optional<FunctionAuthProvider> provider = Optional.empty();

    @Override
    public void initialize(WorkerConfig worker, AuthenticationConfig authentication, SecretsProviderConfigurator secrets,
            ConnectorsManager connectors, FunctionsManager functions, Optional<FunctionAuthProvider> provider,
            Optional<RuntimeCustomizer> customizer) throws Exception {
        this.provider = provider;
        super.initialize(worker, authentication, secrets, connectors, functions, provider, customizer);
    }

    @Override
    public Optional<FunctionAuthProvider> getAuthProvider() {
        return provider;
    }
}
