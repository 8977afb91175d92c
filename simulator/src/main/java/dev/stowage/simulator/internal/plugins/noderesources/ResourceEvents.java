package dev.stowage.simulator.internal.plugins.noderesources;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The events that can end a shortage of resources. */
final class ResourceEvents {
    private ResourceEvents() {}

    static List<Subscription<?>> of(Predicate<String> ignored) {
        return List.of(
                EventResource.NODE
                        .on(Action.ADD, Action.UPDATE_ALLOCATABLE)
                        .wakesIf((pod, change) -> offersRoom(pod, change, ignored)),
                EventResource.BOUND_POD.on(Action.DELETE).wakesAll(),
                EventResource.BOUND_POD.on(Action.UPDATE_SCALE_DOWN).wakesIf(ResourceEvents::freesWhatIsWanted),
                EventResource.DEVICE_CLASS.on(Action.ADD, Action.UPDATE).wakesIf(ResourceEvents::servesWhatIsWanted));
    }

    /** The node would hold the pod if it were empty, and is new or has more of something that the pod wants. */
    private static boolean offersRoom(PodInfo pod, ClusterChange<NodeSpec> change, Predicate<String> ignored) {
        Resources requests = pod.shape().requests();
        NodeSpec before = change.before();
        boolean gained = before == null;
        for (int i = 0; i < requests.size(); i++) {
            long has = change.object().allocatable().amountAt(requests, i);
            if (requests.amountAt(i) > has
                    && !ignored.test(requests.nameAt(i))
                    && (has > 0 || !mayBeADevice(requests.nameAt(i), change))) {
                return false;
            }
            long had = before == null ? 0 : before.allocatable().amountAt(requests, i);
            gained |= requests.amountAt(i) > 0 && (has > had || (has == 0 && had > 0));
        }
        return gained;
    }

    private static boolean mayBeADevice(String resource, ClusterChange<?> change) {
        return resource.contains("/")
                && change.objects()
                        .map(objects -> objects.dra().classFor(resource) != null
                                || objects.unknownKinds().contains("DeviceClass"))
                        .orElse(true);
    }

    private static boolean freesWhatIsWanted(PodInfo pod, ClusterChange<PodInfo> change) {
        Resources requests = pod.shape().requests();
        Resources before = requireNonNull(change.before()).held();
        Resources after = change.object().held();
        return IntStream.range(0, requests.size())
                .anyMatch(i -> requests.amountAt(i) > 0 && after.amountAt(requests, i) < before.amountAt(requests, i));
    }

    private static boolean servesWhatIsWanted(PodInfo pod, ClusterChange<DeviceClassInfo> change) {
        Resources requests = pod.shape().requests();
        String named = change.object().extendedResource();
        return requests.get(DeviceClassInfo.IMPLICIT_RESOURCE_PREFIX
                                + change.object().name())
                        > 0
                || (named != null && requests.get(named) > 0);
    }
}
