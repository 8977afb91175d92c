package dev.stowage.controller.internal.connection;

import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.KeySpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** A certificate chain with its key. The client's own reader knows neither EC nor Ed25519 keys in PKCS#8. */
record ClientCertificate(List<X509Certificate> chain, PrivateKey key) {
    static final String UNREADABLE =
            "the certificate and its key must be PEM, and the key RSA, EC or Ed25519 without a password";

    private static final String ALIAS = "user";
    private static final Pattern KEY =
            Pattern.compile("-----BEGIN (RSA |EC |)PRIVATE KEY-----([^-]+)-----END \\1PRIVATE KEY-----");

    /** Empty if either cannot be read. */
    static Optional<ClientCertificate> parse(byte[] certificatePem, byte[] keyPem) {
        Matcher block = KEY.matcher(new String(keyPem, StandardCharsets.US_ASCII));
        try {
            List<X509Certificate> chain = certificatesIn(certificatePem);
            if (chain.isEmpty() || !block.find()) {
                return Optional.empty();
            }
            String algorithm = chain.get(0).getPublicKey().getAlgorithm();
            if (block.group(1).isEmpty()) {
                KeySpec pkcs8 = new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(block.group(2)));
                return Optional.of(new ClientCertificate(
                        chain, KeyFactory.getInstance(algorithm).generatePrivate(pkcs8)));
            }
            return Optional.of(new ClientCertificate(chain, olderKey(certificatePem, block.group(), algorithm)));
        } catch (GeneralSecurityException | IOException | IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    /** Reads PKCS#1 and SEC 1, which the client does only into a key store. */
    private static PrivateKey olderKey(byte[] certificatePem, String keyPem, String algorithm)
            throws GeneralSecurityException, IOException {
        char[] password = ALIAS.toCharArray();
        KeyStore store = CertUtils.createKeyStore(
                new ByteArrayInputStream(certificatePem),
                new ByteArrayInputStream(keyPem.getBytes(StandardCharsets.US_ASCII)),
                algorithm,
                password,
                null,
                null);
        return (PrivateKey) store.getKey(store.aliases().nextElement(), password);
    }

    static List<X509Certificate> certificatesIn(byte[] pem) throws CertificateException {
        return CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(pem)).stream()
                .map(X509Certificate.class::cast)
                .toList();
    }

    /** Shows each new connection the certificate of that moment, so that one which is renewed needs no new client. */
    static final class Presenter extends X509ExtendedKeyManager {
        private final Supplier<Optional<ClientCertificate>> current;

        Presenter(Supplier<Optional<ClientCertificate>> current) {
            this.current = current;
        }

        @Override
        public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
            return current.get().isPresent() ? ALIAS : null;
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return current.get().orElseThrow().chain.toArray(X509Certificate[]::new);
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return current.get().orElseThrow().key;
        }

        @Override
        public String[] getClientAliases(String type, Principal[] issuers) {
            return new String[] {ALIAS};
        }

        @Override
        public String[] getServerAliases(String type, Principal[] issuers) {
            return new String[0];
        }

        @Override
        public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
            return null;
        }
    }
}
