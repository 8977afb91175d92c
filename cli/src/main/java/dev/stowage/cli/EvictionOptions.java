package dev.stowage.cli;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Drainer;
import dev.stowage.snapshot.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What keeps a node from being drained, under the Cluster Autoscaler's flag names. */
final class EvictionOptions {
    @Option(
            names = "--skip-nodes-with-system-pods",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "Whether a kube-system pod without a disruption budget blocks. true by default.")
    boolean systemPodsBlock = true;

    @Option(
            names = "--skip-nodes-with-local-storage",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "Whether a pod with an emptyDir or hostPath volume blocks. true by default.")
    boolean localStorageBlocks = true;

    @Option(
            names = "--skip-nodes-with-custom-controller-pods",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "Whether a pod of a custom controller blocks. true by default.")
    boolean customControllersBlock = true;

    @Option(
            names = "--min-replica-count",
            paramLabel = "N",
            description = "A pod blocks if its ReplicaSet wants fewer replicas than this.")
    int minReplicaCount;

    @Option(
            names = "--scale-down-utilization-threshold",
            paramLabel = "SHARE",
            description =
                    "Consolidation takes only nodes used less than this, such as 0.5. By default drain tries all, and the autoscaler takes 0.5.")
    @Nullable
    Double threshold;

    Settings applyTo(Settings given) {
        if (minReplicaCount < 0) {
            throw new InputException("--min-replica-count: must be zero or more, not " + minReplicaCount);
        }
        if (threshold != null && !(threshold >= 0 && threshold <= 1)) {
            throw new InputException("--scale-down-utilization-threshold: must be from 0 to 1, not " + threshold);
        }
        Settings settings = given.withMinReplicaCount(minReplicaCount);
        settings = threshold == null ? settings : settings.withUtilisationThreshold(threshold);
        settings = systemPodsBlock ? settings : settings.allowing(Drainer.Evictable.SYSTEM_PODS);
        settings = localStorageBlocks ? settings : settings.allowing(Drainer.Evictable.LOCAL_STORAGE);
        return customControllersBlock ? settings : settings.allowing(Drainer.Evictable.CUSTOM_CONTROLLER_PODS);
    }
}
