package dev.stowage.simulator.internal.plugins.dynamicresources;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.Objects;

/** The events that can give a pod its devices. A holder's deletion is not one: only its claim's change frees them. */
final class DeviceEvents {
    static final List<Subscription<?>> ALL = List.of(
            EventResource.RESOURCE_CLAIM
                    .on()
                    .wakesIf((pod, change) -> freesDevices(change) || isOf(pod, change.object())),
            EventResource.RESOURCE_SLICE.on().wakesAll(),
            EventResource.DEVICE_CLASS.on().wakesAll(),
            EventResource.DEVICE_TAINT_RULE.on(Action.UPDATE, Action.DELETE).wakesAll(),
            // Labels decide which devices a node can reach, and its resources which requests are left to devices.
            EventResource.NODE
                    .on(Action.ADD, Action.UPDATE_LABEL, Action.UPDATE_ALLOCATABLE)
                    .wakesAll());

    private DeviceEvents() {}

    private static boolean freesDevices(ClusterChange<ClaimInfo> change) {
        ClaimInfo before = change.before();
        return before != null
                && change.stops(
                        claim -> claim.isAllocated() && Objects.equals(claim.allocation(), before.allocation()));
    }

    private static boolean isOf(PodInfo pod, ClaimInfo claim) {
        return claim.isOwnedBy(pod.key())
                || (claim.key().namespace().equals(pod.namespace())
                        && pod.claims().stream()
                                .anyMatch(entry -> claim.key().name().equals(entry.claimName())));
    }
}
