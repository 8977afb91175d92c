package dev.stowage.controller.internal.connection;

import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Objects;
import javax.net.ssl.SSLSocketFactory;
import okhttp3.OkHttpClient;

/**
 * The HTTP client, which can ask a server for another name than its address has.
 *
 * <p>It is OkHttp since the JDK's client has no SOCKS, sends a proxy no password for a tunnel, and overwrites the server's name.
 */
final class Transport extends OkHttpClientFactory {
    private final String serverName;

    /** The name is a {@code tls-server-name}, or empty. */
    Transport(String serverName) {
        this.serverName = serverName;
    }

    @Override
    protected void additionalConfig(OkHttpClient.Builder builder) {
        OkHttpClient given = builder.build();
        // A password that a proxy has refused would otherwise be sent for ever.
        builder.proxyAuthenticator((route, response) -> response.request().header("Proxy-Authorization") == null
                ? given.proxyAuthenticator().authenticate(route, response)
                : null);
        if (!serverName.isEmpty()) {
            builder.sslSocketFactory(
                            new Renaming(given.sslSocketFactory(), serverName),
                            Objects.requireNonNull(given.x509TrustManager()))
                    .hostnameVerifier(
                            (host, session) -> given.hostnameVerifier().verify(serverName, session));
        }
    }

    /** Starts TLS under a fixed name. OkHttp only ever lays TLS over a socket that it has connected. */
    private static final class Renaming extends SSLSocketFactory {
        private final SSLSocketFactory sockets;
        private final String name;

        Renaming(SSLSocketFactory sockets, String name) {
            this.sockets = sockets;
            this.name = name;
        }

        @Override
        public Socket createSocket(Socket connected, String host, int port, boolean autoClose) throws IOException {
            return sockets.createSocket(connected, name, port, autoClose);
        }

        @Override
        public String[] getDefaultCipherSuites() {
            return sockets.getDefaultCipherSuites();
        }

        @Override
        public String[] getSupportedCipherSuites() {
            return sockets.getSupportedCipherSuites();
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }
    }
}
