package dev.stowage.snapshot.internal.load;

import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DeviceInfo;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.devices.TaintRule;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells which version of Kubernetes a cluster runs, and which feature gates it has switched on beyond that version's defaults. */
public final class ClusterVersion {
    private ClusterVersion() {}

    /** That of the newest kubelet, or else the newest that Stowage knows. */
    public static KubernetesVersion of(Stream<NodeSpec> nodes) {
        return nodes.map(NodeSpec::kubeletVersion)
                .distinct()
                .flatMap(text -> KubernetesVersion.tryParse(text).stream())
                .reduce(KubernetesVersion::orNewer)
                .orElse(KubernetesVersion.NEWEST);
    }

    /** An API server drops the fields of features that are off, so an object that it has stored with one shows that it is on. */
    public static KubernetesVersion withGatesShownBy(Object stored, KubernetesVersion version) {
        KubernetesVersion shown = version;
        if (stored instanceof SliceInfo slice) {
            shown = with(
                    shown,
                    Behaviour.DEVICE_TAINTS,
                    slice,
                    device -> !device.taints().isEmpty());
            shown = with(
                    shown,
                    Behaviour.PARTITIONABLE_DEVICES,
                    slice,
                    device -> !device.consumesCounters().isEmpty());
            shown = with(
                    shown,
                    Behaviour.CONSUMABLE_CAPACITY,
                    slice,
                    device -> device.properties().allowsMultipleAllocations());
        } else if (stored instanceof DeviceClassInfo deviceClass && deviceClass.extendedResource() != null) {
            shown = shown.with(Behaviour.DEVICE_EXTENDED_RESOURCES);
        } else if (stored instanceof TaintRule) {
            shown = shown.with(Behaviour.DEVICE_TAINT_RULES);
        } else if (stored instanceof PodInfo pod
                && !pod.shape().declared().podLevel().isEmpty()) {
            shown = shown.with(Behaviour.POD_LEVEL_RESOURCES);
        }
        return shown;
    }

    private static KubernetesVersion with(
            KubernetesVersion version, Behaviour feature, SliceInfo slice, Predicate<DeviceInfo> usesIt) {
        return !version.has(feature) && slice.content().devices().stream().anyMatch(usesIt)
                ? version.with(feature)
                : version;
    }
}
