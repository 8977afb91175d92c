package dev.stowage.cli;

import dev.stowage.snapshot.model.InputException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where {@code autoscale} gets its machines. */
final class ProviderOptions {
    private static final String CLUSTER_API = "cluster-api";
    private static final String NO_MACHINES = "node-objects";

    @Option(
            names = "--provider",
            paramLabel = "NAME",
            description =
                    "cluster-api buys machines through Cluster API. node-objects makes Node objects without machines, for test clusters.")
    @Nullable
    String name;

    @Option(
            names = "--management-kubeconfig",
            paramLabel = "FILE",
            description = "The cluster that holds the Machines, if it is another one.")
    @Nullable
    Path kubeconfig;

    @Option(
            names = "--management-context",
            paramLabel = "NAME",
            description = "The context of the cluster that holds the Machines.")
    @Nullable
    String context;

    @Option(
            names = "--cluster-name",
            paramLabel = "NAME",
            description = "Only the groups of the Cluster object of this name.")
    String clusterName = "";

    @Option(names = "--machine-namespace", paramLabel = "NS", description = "Only the groups in this namespace.")
    String namespace = "";

    boolean isClusterApi() {
        return CLUSTER_API.equals(name);
    }

    boolean hasManagementCluster() {
        return kubeconfig != null || context != null;
    }

    void check(boolean acts) {
        if (name != null && !isClusterApi() && !name.equals(NO_MACHINES)) {
            throw new InputException("--provider: \"" + name + "\" is not one of " + CLUSTER_API + ", " + NO_MACHINES);
        } else if (name == null && acts) {
            throw new InputException("--act needs a --provider: " + CLUSTER_API + ", or in a test cluster "
                    + NO_MACHINES + ", whose nodes have no machines, so that the pods bound to them never run");
        } else if (!isClusterApi() && (hasManagementCluster() || !(clusterName + namespace).isEmpty())) {
            throw new InputException(
                    "--cluster-name, --machine-namespace and the --management options need --provider " + CLUSTER_API);
        } else if (hasManagementCluster() && clusterName.isEmpty()) {
            throw new InputException(
                    "--cluster-name is required with a management cluster, which may hold the groups of many");
        } else if (!namespace.matches("[a-z0-9-]*")) {
            throw new InputException("--machine-namespace: \"" + namespace + "\" is not the name of a namespace");
        }
    }
}
