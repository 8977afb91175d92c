package dev.stowage.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which cluster to talk to. */
final class ConnectionOptions {
    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "By default KUBECONFIG, ~/.kube/config or, in a pod, its service account.")
    @Nullable
    Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "A context other than the current one.")
    @Nullable
    String context;
}
