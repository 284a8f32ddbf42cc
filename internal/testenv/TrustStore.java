import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;

/** Copies the certificates of the PEM file args[0] to a new Java trust store, args[1]. */
class TrustStore {
    public static void main(String[] args) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        try (var pem = new FileInputStream(args[0]); var out = new FileOutputStream(args[1])) {
            for (var certificate : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry("root-" + store.size(), certificate);
            }
            store.store(out, new char[0]);
        }
    }
}
