package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.KubernetesVersion;
import java.util.List;

/** What bears on every device at once: the version of Kubernetes, and the taint rules by name. */
record DeviceRules(KubernetesVersion version, List<TaintRule> taints) {
    static final DeviceRules DEFAULT = new DeviceRules(KubernetesVersion.NEWEST, List.of());
}
