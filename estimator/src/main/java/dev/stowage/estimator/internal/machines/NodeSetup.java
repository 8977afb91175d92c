package dev.stowage.estimator.internal.machines;

import dev.stowage.snapshot.model.Quantity;
import java.util.Map;
import java.util.Optional;

/**
 * What decides a node's size besides its instance type.
 *
 * @param disk the root disk in bytes, unless it is the provider's default
 * @param usesLocalDisks whether pods' ephemeral storage is on the instance's own disks, where it has any
 */
public record NodeSetup(Flavour flavour, Kubelet kubelet, Optional<Long> disk, boolean usesLocalDisks) {
    public static final NodeSetup DEFAULT = new NodeSetup(Flavour.LINUX, Kubelet.DEFAULT, Optional.empty(), false);

    /** The images and services whose defaults differ from those of the provider's usual Linux node. */
    public enum Flavour {
        LINUX,
        BOTTLEROCKET,
        WINDOWS,
        EKS_MANAGED_GROUP,
        EKS_AUTO_MODE,
        AZURE_KARPENTER
    }

    /** The kubelet's settings that differ from the provider's. */
    public record Kubelet(
            Optional<Integer> maxPods,
            Optional<Integer> podsPerCore,
            Map<String, Quantity> kubeReserved,
            Map<String, Quantity> systemReserved,
            Map<String, Threshold> evictionHard) {
        public static final Kubelet DEFAULT = withMaxPods(Optional.empty());

        public static Kubelet withMaxPods(Optional<Integer> maxPods) {
            return new Kubelet(maxPods, Optional.empty(), Map.of(), Map.of(), Map.of());
        }
    }

    /** An eviction threshold, of which one part is zero. */
    public record Threshold(long bytes, double percent) {
        long of(long capacity) {
            // The kubelet takes 100% to mean that there is no threshold.
            return percent == 100 ? 0 : bytes + (long) Math.ceil((double) capacity / 100 * percent);
        }
    }

    public String operatingSystem() {
        return flavour == Flavour.WINDOWS ? "windows" : "linux";
    }

    /** With these settings, unless there are none. */
    public NodeSetup overriddenBy(Kubelet stated) {
        return stated.equals(Kubelet.DEFAULT) ? this : new NodeSetup(flavour, stated, disk, usesLocalDisks);
    }

    public NodeSetup withFlavour(Flavour changed) {
        return new NodeSetup(changed, kubelet, disk, usesLocalDisks);
    }
}
