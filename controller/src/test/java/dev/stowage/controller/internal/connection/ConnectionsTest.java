package dev.stowage.controller.internal.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.interfaces.ECPrivateKey;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The server on loopback answers with what it has learnt of its caller. Other host names are only ever told to a proxy on loopback. */
class ConnectionsTest {
    private static final Map<String, SelfSigned> USERS = new HashMap<>();

    @TempDir
    static Path folder;

    private static HttpsServer server;

    @BeforeAll
    static void serve() throws Exception {
        SelfSigned own = SelfSigned.create(folder, "server", "EC", "ip:127.0.0.1,dns:api.invalid");
        Files.writeString(folder.resolve("ca.pem"), own.certificatePem());
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("server", own.key(), SelfSigned.PASSWORD, new Certificate[] {own.certificate()});
        for (String algorithm : List.of("RSA", "EC", "Ed25519")) {
            SelfSigned user = SelfSigned.create(folder, algorithm, algorithm, "dns:user.invalid");
            USERS.put(algorithm, user);
            Files.writeString(folder.resolve(algorithm + ".pem"), user.certificatePem());
            store.setCertificateEntry(algorithm, user.certificate());
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, SelfSigned.PASSWORD);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = tls.getDefaultSSLParameters();
                parameters.setWantClientAuth(true);
                connection.setSSLParameters(parameters);
                connection.setWantClientAuth(true);
            }
        });
        server.createContext("/", ConnectionsTest::describeCaller);
        server.start();
    }

    private static void describeCaller(HttpExchange exchange) throws IOException {
        try (exchange) {
            TreeSet<String> facts = new TreeSet<>();
            exchange.getRequestHeaders().forEach((name, values) -> facts.add(name + "=" + String.join("+", values)));
            ExtendedSSLSession session = (ExtendedSSLSession) ((HttpsExchange) exchange).getSSLSession();
            session.getRequestedServerNames().forEach(name -> facts.add("sni=" + ((SNIHostName) name).getAsciiName()));
            try {
                facts.add(session.getPeerPrincipal().getName());
            } catch (SSLPeerUnverifiedException none) {
                facts.add("no certificate");
            }
            exchange.sendResponseHeaders(facts.contains("Authorization=Bearer stale") ? 401 : 200, 0);
            exchange.getResponseBody().write(String.join("\n", facts).getBytes(UTF_8));
        }
    }

    @AfterAll
    static void stop() {
        server.stop(0);
    }

    private static String direct() {
        return "server: 'https://127.0.0.1:" + server.getAddress().getPort() + "', certificate-authority: ca.pem";
    }

    private static Path kubeconfig(String cluster, String user) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "kubeconfig", ""), """
                clusters: [{name: test, cluster: {%s}}]
                users: [{name: me, user: {%s}}]
                contexts: [{name: test, context: {cluster: test, user: me}}]
                current-context: test
                """.formatted(cluster, user));
    }

    private static List<String> seenBy(Map<String, String> environment) {
        try (KubernetesClient client = Connections.fromEnvironment(null, environment)) {
            return client.raw("/", "GET", null).lines().toList();
        }
    }

    private static List<String> seen(String cluster, String user) throws IOException {
        return seenBy(Map.of("KUBECONFIG", kubeconfig(cluster, user).toString()));
    }

    private static String plugin(String script, String more) throws IOException {
        Path file = Files.writeString(Files.createTempFile(folder, "plugin ", ".sh"), "#!/bin/sh\n" + script);
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return "exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: './%s', %s}"
                .formatted(file.getFileName(), more);
    }

    @Test
    void itActsAsTheUserThatIsImpersonated() throws IOException {
        assertThat(
                        seen(
                                direct(),
                                "token: t, as: ann, as-uid: '7', as-groups: [a, b], as-user-extra: {example.com/scope: [view]}"))
                .contains(
                        "Authorization=Bearer t",
                        "Impersonate-user=ann",
                        "Impersonate-uid=7",
                        "Impersonate-group=a+b",
                        "Impersonate-extra-example.com%2fscope=view");
    }

    @ParameterizedTest
    @CsvSource({"http, CONNECT api.invalid:6443", "socks5, SOCKS api.invalid:6443"})
    void anHttpsServerIsReachedThroughItsProxy(String scheme, String request) throws IOException {
        try (LoopbackProxy proxy = new LoopbackProxy(server.getAddress().getPort())) {
            assertThat(seen(behind(scheme + "://127.0.0.1:" + proxy.port()), "token: t"))
                    .contains("Authorization=Bearer t");
            assertThat(proxy.requests).singleElement().asString().startsWith(request);
        }
    }

    private static String behind(String proxy) {
        return "server: 'https://api.invalid:6443', certificate-authority: ca.pem, proxy-url: '" + proxy + "'";
    }

    @Test
    void aProxyGetsItsPasswordAndMayRefuseIt() throws IOException {
        try (LoopbackProxy proxy = new LoopbackProxy(server.getAddress().getPort())) {
            proxy.required = Base64.getEncoder().encodeToString("ann:right".getBytes(UTF_8));

            assertThat(seen(behind("http://ann:right@127.0.0.1:" + proxy.port()), ""))
                    .isNotEmpty();
            assertThatThrownBy(() -> seen(behind("http://ann:wrong@127.0.0.1:" + proxy.port()), ""))
                    .isInstanceOf(KubernetesClientException.class);
        }
    }

    @Test
    void theEnvironmentsProxyIsUsedForAllButLoopback() throws IOException {
        try (LoopbackProxy proxy = new LoopbackProxy(server.getAddress().getPort())) {
            for (String cluster : List.of(direct(), behind(""))) {
                seenBy(Map.of(
                        "KUBECONFIG",
                        kubeconfig(cluster, "").toString(),
                        "https_proxy",
                        "127.0.0.1:" + proxy.port(),
                        "NO_PROXY",
                        "*.other.invalid, odd_name"));
            }

            assertThat(proxy.requests).singleElement().asString().startsWith("CONNECT api.invalid");
        }
    }

    @Test
    void aPluginGetsItsArgumentsUnchangedAndIsToldOfTheCluster() throws IOException {
        String user = plugin(
                """
                printf %s "$KUBERNETES_EXEC_INFO" > "$INFO"
                printf '{"status": {"token": "%s"}}' "$1"
                """,
                "args: ['$a;b'], provideClusterInfo: true, env: [{name: INFO, value: '" + folder.resolve("info")
                        + "'}]");

        assertThat(seen(
                        direct()
                                + ", extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: us}}]",
                        user))
                .contains("Authorization=Bearer $a;b");
        JsonNode info = JsonMapper.shared().readTree(folder.resolve("info"));
        assertThat(info.at("/apiVersion").asString()).isEqualTo("client.authentication.k8s.io/v1");
        assertThat(info.at("/spec/interactive").asBoolean()).isFalse();
        assertThat(info.at("/spec/cluster/config/audience").asString()).isEqualTo("us");
        assertThat(Base64.getDecoder()
                        .decode(info.at("/spec/cluster/certificate-authority-data")
                                .asString()))
                .isEqualTo(Files.readAllBytes(folder.resolve("ca.pem")));
    }

    @Test
    void aPluginIsRunOnceAndAgainWhenItsTokenIsRefused() throws IOException {
        Path runs = folder.resolve("runs");
        Path file = kubeconfig(direct(), plugin("""
                [ -e "$1" ] && token=fresh || token=stale
                echo run >> "$1"
                echo '{"status": {"token": "'$token'"}}'
                """, "args: ['" + runs + "']"));

        try (KubernetesClient client = Connections.fromFile(file, null)) {
            assertThat(List.of(client.raw("/", "GET", null), client.raw("/", "GET", null)))
                    .allMatch(seen -> seen.contains("Bearer fresh"));
        }
        assertThat(runs).content().hasLineCount(2);
    }

    @Test
    void aPluginMayGiveACertificate() throws Exception {
        SelfSigned user = USERS.get("EC");
        Path answer = Files.writeString(
                folder.resolve("answer.json"),
                JsonMapper.shared()
                        .writeValueAsString(Map.of(
                                "status",
                                Map.of(
                                        "clientCertificateData",
                                        user.certificatePem(),
                                        "clientKeyData",
                                        user.pkcs8Pem()))));

        assertThat(seen(direct(), plugin("cat \"$1\"", "args: ['" + answer + "']")))
                .contains("CN=EC");
    }

    @Test
    void aTokenFileIsFoundBesideTheKubeconfigAndWinsOverAToken() throws IOException {
        Files.writeString(folder.resolve("token"), "from-file\n");

        assertThat(seen(direct(), "token: inline, tokenFile: token")).contains("Authorization=Bearer from-file");
    }

    @Test
    void theServerIsAskedForItsTlsServerNameAndMustHaveIt() throws IOException {
        assertThat(seen(direct() + ", tls-server-name: api.invalid", "")).contains("sni=api.invalid");
        assertThatThrownBy(() -> seen(direct() + ", tls-server-name: other.invalid", ""))
                .hasRootCauseInstanceOf(SSLPeerUnverifiedException.class);
    }

    @Test
    void aServerOfAnotherAuthorityIsRefusedUnlessNothingIsVerified() throws IOException {
        assertThatThrownBy(() -> seen(direct().replace("ca.pem", "EC.pem"), ""))
                .isInstanceOf(KubernetesClientException.class);
        assertThat(seen(direct().replace("certificate-authority: ca.pem", "insecure-skip-tls-verify: true"), ""))
                .contains("no certificate");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RSA", "EC", "Ed25519"})
    void aKeyMayBeInPkcs8(String algorithm) throws IOException {
        assertThat(seenWithKey(algorithm, USERS.get(algorithm).pkcs8Pem())).contains("CN=" + algorithm);
    }

    @Test
    void aKeyMayBeInTheOlderForms() throws IOException {
        byte[] rsa = USERS.get("RSA").key().getEncoded();
        String curve = "06082a8648ce3d030107";
        String ec = "30310201010420%064xa00a%s"
                .formatted(((ECPrivateKey) USERS.get("EC").key()).getS(), curve);

        assertThat(seenWithKey("RSA", SelfSigned.pem("RSA PRIVATE KEY", Arrays.copyOfRange(rsa, 26, rsa.length))))
                .contains("CN=RSA");
        assertThat(seenWithKey(
                        "EC",
                        SelfSigned.pem("EC PARAMETERS", HexFormat.of().parseHex(curve))
                                + SelfSigned.pem(
                                        "EC PRIVATE KEY", HexFormat.of().parseHex(ec))))
                .contains("CN=EC");
    }

    private static List<String> seenWithKey(String user, String pem) throws IOException {
        return seen(
                direct(),
                "client-certificate: " + user + ".pem, client-key-data: "
                        + Base64.getEncoder().encodeToString(pem.getBytes(UTF_8)));
    }

    @Test
    void aPasswordAndAnOpenIdTokenAreSent() throws IOException {
        String claims = Base64.getUrlEncoder().withoutPadding().encodeToString("{\"exp\": 9999999999}".getBytes(UTF_8));

        assertThat(seen(direct(), "username: ann, password: pw")).contains("Authorization=Basic YW5uOnB3");
        assertThat(seen(direct(), "auth-provider: {name: oidc, config: {id-token: a." + claims + ".c}}"))
                .contains("Authorization=Bearer a." + claims + ".c");
    }

    @Test
    void ofSeveralFilesTheFirstWithAnEntryCounts() throws IOException {
        Path first = Files.writeString(folder.resolve("first"), "users: [{name: me, user: {token: first}}]");
        String paths = String.join(
                File.pathSeparator,
                folder.resolve("absent").toString(),
                Files.createTempFile(folder, "empty", "").toString(),
                first.toString(),
                kubeconfig(direct(), "token: second").toString());

        assertThat(seenBy(Map.of("KUBECONFIG", paths))).contains("Authorization=Bearer first");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            proxy-url: 'https://127.0.0.1:1'            |                                      | cluster test: proxy-url: only http proxies
            proxy-url: 'socks5://a:hunter2@127.0.0.1:1' |                                      | cluster test: proxy-url: only http proxies
            insecure-skip-tls-verify: true              |                                      | cluster test: insecure-skip-tls-verify:
                                                        | as-groups: [admins]                  | user me: as: is required
                                                        | auth-provider: {name: gcp}           | user me: auth-provider: only oidc
                                                        | tokenFile: absent                    | user me: tokenFile: cannot read
                                                        | token: hunter2, username: ann        | user me: username:
                                                        | client-certificate: EC.pem           | user me: client-key: is required
                                                        | client-certificate: EC.pem, client-key: ca.pem | user me: client-key: the certificate and its key must be PEM
                                                        | exec: {command: ./absent, installHint: Get it.} | Get it.
                                                        | exec: {command: 'false'}             | user me: exec: false failed with exit status 1
                                                        | exec: {command: echo, args: [hunter2]} | user me: exec: the plugin's output is not
            """)
    void whatCannotBeHonouredIsRefusedByName(String cluster, String user, String message) {
        assertThatThrownBy(() -> seen(direct() + (cluster == null ? "" : ", " + cluster), user == null ? "" : user))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aContextWhoseClusterIsMissingLeadsNowhere() throws IOException {
        Path file = kubeconfig(direct(), "");
        Files.writeString(file, Files.readString(file).replace("cluster: test,", "cluster: tset,"));

        assertThatThrownBy(() -> Connections.fromFile(file, null)).hasMessageContaining("there is no cluster \"tset\"");
    }
}
