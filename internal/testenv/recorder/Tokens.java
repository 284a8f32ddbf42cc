package recorder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.apache.pulsar.broker.authentication.AuthenticationDataSource;
import org.apache.pulsar.functions.auth.FunctionAuthData;
import org.apache.pulsar.functions.auth.FunctionAuthProvider;
import org.apache.pulsar.functions.instance.AuthenticationConfig;
import org.apache.pulsar.functions.proto.Function.FunctionDetails;

/** Writes down each token that the Kubernetes runtime would mount in the pods of a sink, source or function. */
public class Tokens implements FunctionAuthProvider {
    public Optional<FunctionAuthData> cacheAuthData(FunctionDetails details, AuthenticationDataSource caller) throws IOException {
        String header = caller.getHttpHeader("Authorization");
        String token = header == null ? "none" : header.replace("Bearer ", "");
        Path file = Path.of(System.getProperty("recorder.folder"), details.getTenant(), details.getNamespace(), details.getName());
        Files.createDirectories(file.getParent());
        Files.writeString(file, token + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        return Optional.of(FunctionAuthData.builder().data(new byte[] {1}).build());
    }

    public Optional<FunctionAuthData> updateAuthData(FunctionDetails details, Optional<FunctionAuthData> old, AuthenticationDataSource caller)
            throws IOException {
        return cacheAuthData(details, caller);
    }

    public void configureAuthenticationConfig(AuthenticationConfig config, Optional<FunctionAuthData> data) {}

    public void cleanUpAuthData(FunctionDetails details, Optional<FunctionAuthData> data) {}
}
