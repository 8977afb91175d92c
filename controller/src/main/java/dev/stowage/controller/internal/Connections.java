package dev.stowage.controller.internal;

import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes clients as kubectl would, but never falls back to another context or to a default address. Nothing is sent yet. */
public final class Connections {
    private static final int RETRIES = 3;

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
        Config config;
        try {
            config = Config.fromKubeconfig(context, kubeconfig.toFile());
        } catch (RuntimeException malformed) {
            // The parser's message may quote a token.
            throw new InputException("cannot be read as a kubeconfig").at(kubeconfig.toString());
        }
        if (!hasContext(config, context)) {
            throw noContext(context).at(kubeconfig.toString());
        }
        return clientFor(config);
    }

    /** A client for {@code KUBECONFIG}, {@code ~/.kube/config} or, in a pod, its service account. */
    public static KubernetesClient fromEnvironment(@Nullable String context) {
        Config config;
        try {
            config = Config.autoConfigure(context);
        } catch (RuntimeException malformed) {
            throw new InputException("cannot read the kubeconfig; check it with kubectl config view");
        }
        boolean inPod = context == null && System.getenv("KUBERNETES_SERVICE_HOST") != null;
        if (!inPod && !hasContext(config, context)) {
            throw noContext(context);
        }
        return clientFor(config);
    }

    private static boolean hasContext(Config config, @Nullable String wanted) {
        var chosen = config.getCurrentContext();
        return chosen != null && (wanted == null || wanted.equals(chosen.getName()));
    }

    private static InputException noContext(@Nullable String context) {
        return new InputException(
                context == null
                        ? "there is no current context; choose a cluster with --kubeconfig or --context"
                        : "there is no context \"" + context + '"');
    }

    private static KubernetesClient clientFor(Config config) {
        config.setRequestRetryBackoffLimit(RETRIES);
        try {
            return new KubernetesClientBuilder().withConfig(config).build();
        } catch (KubernetesClientException problem) {
            throw new InputException("cannot use the context for " + config.getMasterUrl() + ": " + describe(problem));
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
        while (cause.getCause() != null && !(cause instanceof java.net.ConnectException)) {
            cause = cause.getCause();
        }
        return cause instanceof java.net.ConnectException
                ? "cannot connect"
                : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    }
}
