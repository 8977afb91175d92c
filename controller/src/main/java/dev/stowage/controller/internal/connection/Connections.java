package dev.stowage.controller.internal.connection;

import dev.stowage.controller.internal.connection.Kubeconfig.Section;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes clients as kubectl would. Nothing is sent yet.
 *
 * <ul>
 *   <li>Every setting that decides who we are or where we connect is honoured, or refused by name.
 *   <li>It never falls back to another context or to a default address.
 *   <li>No message quotes a credential.
 * </ul>
 */
public final class Connections {
    private static final int RETRIES = 3;

    /** Longer than the API server's own limit of a minute, so that its answer is heard. */
    private static final Duration TIMEOUT = Duration.ofSeconds(90);

    private Connections() {}

    /**
     * A client for a context of one file.
     *
     * @param context null for the file's current one
     */
    public static KubernetesClient fromFile(Path kubeconfig, @Nullable String context) {
        if (!Files.isRegularFile(kubeconfig)) {
            throw new InputException("no such file").at(kubeconfig.toString());
        }
        return clientFor(
                Kubeconfig.read(List.of(kubeconfig), context)
                        .orElseThrow(() -> noContext().at(kubeconfig.toString())),
                System.getenv());
    }

    /** A client for {@code KUBECONFIG}, {@code ~/.kube/config} or, in a pod, its service account. */
    public static KubernetesClient fromEnvironment(@Nullable String context) {
        return fromEnvironment(context, System.getenv());
    }

    static KubernetesClient fromEnvironment(@Nullable String context, Map<String, String> environment) {
        Path home = Path.of(Fields.text(environment.get("HOME"), System.getProperty("user.home")));
        String paths = Fields.text(
                environment.get("KUBECONFIG"), home.resolve(".kube/config").toString());
        List<Path> files = Stream.of(paths.split(File.pathSeparator, -1))
                .map(Path::of)
                .filter(Files::isRegularFile)
                .toList();
        if (files.isEmpty() && context == null && environment.containsKey("KUBERNETES_SERVICE_HOST")) {
            return builderFor(Config.autoConfigure(null)).build();
        }
        return clientFor(Kubeconfig.read(files, context).orElseThrow(Connections::noContext), environment);
    }

    private static InputException noContext() {
        return new InputException("there is no current context; choose a cluster with --kubeconfig or --context");
    }

    private static KubernetesClientBuilder builderFor(Config config) {
        config.setRequestRetryBackoffLimit(RETRIES);
        config.setRequestTimeout((int) TIMEOUT.toMillis());
        return new KubernetesClientBuilder().withConfig(config);
    }

    private static KubernetesClient clientFor(Kubeconfig kubeconfig, Map<String, String> environment) {
        AuthInfo user = kubeconfig.user().settings();
        Cluster cluster = kubeconfig.cluster().settings();
        Config config = user.getAuthProvider() == null ? Config.empty() : withAuthProvider(kubeconfig);
        config.setMasterUrl(serverOf(kubeconfig));
        config.setDisableHostnameVerification(Fields.isTrue(cluster.getInsecureSkipTlsVerify()));
        config.setUsername(user.getUsername());
        config.setPassword(user.getPassword());
        Proxies.configure(config, kubeconfig.cluster(), environment);
        impersonate(config, kubeconfig.user());
        TrustManager[] trust = trustOf(kubeconfig);
        Credentials credentials = new Credentials(kubeconfig, new ExecPlugin(kubeconfig));
        KeyManager[] keys = {
            new ClientCertificate.Presenter(() -> credentials.current().certificate())
        };
        boolean hasPassword = !Fields.text(user.getUsername()).isEmpty();
        if (hasPassword && !credentials.current().token().isEmpty()) {
            throw kubeconfig.user().problem("username", "cannot be used together with a token");
        }
        return builderFor(config)
                .withHttpClientFactory(new Transport(Fields.text(cluster.getTlsServerName())))
                .withHttpClientBuilderConsumer(http -> {
                    http.sslContext(keys, trust);
                    if (user.getAuthProvider() == null && !hasPassword) {
                        http.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, credentials);
                    }
                })
                .build();
    }

    /** The client renews an OpenID token and writes it back to its file, for which it must have read that file itself. */
    private static Config withAuthProvider(Kubeconfig kubeconfig) {
        Section<AuthInfo> user = kubeconfig.user();
        String name = user.settings().getAuthProvider().getName();
        if (!"oidc".equals(name) || user.settings().getExec() != null) {
            throw user.problem(
                    "auth-provider",
                    "only oidc is supported, and not together with exec; for " + name + ", use an exec plugin");
        }
        Config config = Config.empty();
        KubeConfigUtils.merge(
                config,
                kubeconfig.context(),
                kubeconfig.files().toArray(io.fabric8.kubernetes.api.model.Config[]::new));
        // The certificate and the server's name are set apart from the client's configuration.
        config.setClientCertData(null);
        config.setClientCertFile(null);
        config.setTlsServerName(null);
        return config;
    }

    /** An address without a scheme is HTTPS if the context says anything about TLS. */
    private static String serverOf(Kubeconfig kubeconfig) {
        Cluster cluster = kubeconfig.cluster().settings();
        String server = Fields.text(cluster.getServer());
        boolean knowsTls =
                kubeconfig.certificateAuthority().isPresent() || Fields.isTrue(cluster.getInsecureSkipTlsVerify());
        String url = server.contains("://") ? server : (knowsTls ? "https://" : "http://") + server;
        if (!url.matches("https?://([\\p{Alnum}.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?(/[\\w./~%:-]*)?")) {
            throw kubeconfig.cluster().problem("server", "must be a URL such as https://example.com:6443");
        }
        return url.endsWith("/") ? url : url + "/";
    }

    private static void impersonate(Config config, Section<AuthInfo> user) {
        AuthInfo given = user.settings();
        String uid = Fields.text(given.getAsUid());
        List<String> groups = Fields.list(given.getAsGroups());
        Map<String, List<String>> extras = new HashMap<>();
        Fields.map(given.getAsUserExtra())
                .forEach((key, values) -> extras.put(URLEncoder.encode(key, StandardCharsets.UTF_8), values));
        if (Fields.text(given.getAs()).isEmpty() && !(uid.isEmpty() && groups.isEmpty() && extras.isEmpty())) {
            throw user.problem("as", "is required with as-uid, as-groups and as-user-extra");
        }
        config.setImpersonateUsername(given.getAs());
        config.setImpersonateGroups(groups.toArray(String[]::new));
        config.setImpersonateExtras(extras);
        config.setCustomHeaders(uid.isEmpty() ? Map.of() : Map.of("Impersonate-Uid", uid));
    }

    /** A cluster that names its authority trusts no other. The client would add the system's. */
    private static TrustManager[] trustOf(Kubeconfig kubeconfig) {
        Optional<byte[]> authority = kubeconfig.certificateAuthority();
        boolean insecure = Fields.isTrue(kubeconfig.cluster().settings().getInsecureSkipTlsVerify());
        if (insecure && authority.isPresent()) {
            throw kubeconfig
                    .cluster()
                    .problem("insecure-skip-tls-verify", "cannot be used together with a certificate-authority");
        }
        try {
            if (authority.isEmpty()) {
                return SSLUtils.trustManagers(null, null, insecure, null, null);
            }
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (X509Certificate certificate : ClientCertificate.certificatesIn(authority.get())) {
                store.setCertificateEntry("authority-" + store.size(), certificate);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return factory.getTrustManagers();
        } catch (GeneralSecurityException | IOException malformed) {
            throw kubeconfig.cluster().problem("certificate-authority", "is not a PEM certificate");
        }
    }

    /** What the API server said, or else what kept it from being reached. */
    public static String describe(Throwable problem) {
        if (problem instanceof KubernetesClientException refusal
                && refusal.getStatus() != null
                && refusal.getStatus().getMessage() != null) {
            return refusal.getStatus().getMessage();
        }
        Throwable cause = problem;
        while (cause.getCause() != null && !(cause instanceof ConnectException)) {
            cause = cause.getCause();
        }
        return cause instanceof ConnectException
                ? "cannot connect"
                : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    }
}
