package dev.stowage.simulator.internal.plugins.nodevolumelimits;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.Hints;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.storage.Attachment;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import dev.stowage.snapshot.storage.Storage;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Checks that each CSI driver can attach the pod's volumes besides those that the node has already. */
public final class NodeVolumeLimits implements BuiltInFilter {
    private static final Verdict FULL =
            Verdict.rejected("node(s) exceed max volume count").lasting();

    private record Excess(String driver, long wanted, long attached, int limit) {}

    private record LimitFilter(Set<Attachable> wanted, List<String> requiredDrivers, Storage storage)
            implements NodeFilter {
        @Override
        public Verdict filter(NodeInfo node) {
            return missingDriver(node)
                    .map(driver -> Verdict.rejected(driver + " CSI driver is not installed on the node")
                            .lasting())
                    .orElseGet(() -> excess(node).isEmpty() ? Verdict.FITS : FULL);
        }

        /** A new node of which no CSINode is known is taken to get the cluster's drivers. */
        private Optional<String> missingDriver(NodeInfo node) {
            Map<String, NodeCsiDriver> drivers = node.spec().csiDrivers();
            if (requiredDrivers.isEmpty() || (node.spec().planned() && drivers.isEmpty())) {
                return Optional.empty();
            }
            return requiredDrivers.stream()
                    .filter(driver ->
                            !drivers.getOrDefault(driver, NodeCsiDriver.ABSENT).installed())
                    .findFirst();
        }

        @Override
        public List<String> details(List<NodeInfo> nodes) {
            if (missingDriver(nodes.get(0)).isPresent()) {
                return List.of("its CSIDriver has preventPodSchedulingIfMissing");
            }
            Excess excess = excess(nodes.get(0)).orElseThrow();
            return List.of("needs " + Phrases.count(excess.wanted(), "volume") + " of " + excess.driver() + "; "
                    + Phrases.node(nodes.get(0)) + " has " + excess.attached() + " attached, of at most "
                    + excess.limit());
        }

        private Optional<Excess> excess(NodeInfo node) {
            Set<Attachable> inUse = null;
            for (Map.Entry<String, NodeCsiDriver> entry :
                    node.spec().csiDrivers().entrySet()) {
                String driver = entry.getKey();
                OptionalInt limit = entry.getValue().attachLimit();
                if (limit.isPresent() && mostOn(node) > limit.getAsInt() && count(wanted, driver, Set.of()) > 0) {
                    inUse = inUse == null ? Attachable.on(node, storage) : inUse;
                    long added = count(wanted, driver, inUse);
                    long attached = count(inUse, driver, Set.of()) + count(stillAttached(node), driver, inUse);
                    if (added > 0 && attached + added > limit.getAsInt()) {
                        return Optional.of(new Excess(driver, added, attached, limit.getAsInt()));
                    }
                }
            }
            return Optional.empty();
        }

        /** The node's volumes with the wanted ones, were none shared. That is mostly far below a limit. */
        private int mostOn(NodeInfo node) {
            int most = wanted.size() + stillAttached(node).size();
            for (PodInfo pod : node.pods()) {
                most += pod.volumes().size();
            }
            return most;
        }

        /** The scheduler counts no attachment of an in-tree volume. */
        private Set<Attachable> stillAttached(NodeInfo node) {
            Set<Attachable> attached = new HashSet<>();
            for (Attachment attachment : storage.attachmentsOn(node.name())) {
                storage.volume(attachment.volumeName())
                        .filter(volume -> volume.inTree() == null)
                        .ifPresent(volume -> attached.add(new Attachable(attachment.driver(), volume.handle())));
            }
            return attached;
        }

        private static long count(Set<Attachable> volumes, String driver, Set<Attachable> except) {
            return volumes.stream()
                    .filter(volume -> volume.driver().equals(driver) && !except.contains(volume))
                    .count();
        }
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        if (pod.volumes().isEmpty()) {
            return ClassWideFilter.SKIP_CLASS;
        }
        Storage storage = cluster.objects().storage();
        Set<Attachable> wanted = Attachable.of(pod, storage);
        List<String> required = cluster.objects().version().has(Behaviour.REQUIRED_CSI_DRIVERS)
                ? wanted.stream()
                        .map(Attachable::driver)
                        .filter(storage::isRequired)
                        .sorted()
                        .toList()
                : List.of();
        return new LimitFilter(wanted, required, storage);
    }

    @Override
    public List<Subscription<?>> events() {
        return List.of(
                EventResource.NODE.on(Action.ADD, Action.UPDATE_CSI_DRIVERS).wakesAll(),
                EventResource.BOUND_POD
                        .on(Action.DELETE)
                        .wakesIf((pod, change) -> !change.object().volumes().isEmpty()),
                // A volume that another pod has attached needs no further slot.
                EventResource.BOUND_POD.on(Action.ADD).wakesIf(NodeVolumeLimits::mayShareAVolume),
                EventResource.VOLUME_ATTACHMENT.on(Action.UPDATE, Action.DELETE).wakesAll(),
                // These decide which driver a volume counts against, for the placed pods too.
                Hints.ownVolumeClaim(),
                EventResource.VOLUME_CLAIM.on(Action.UPDATE, Action.DELETE).wakesAll(),
                EventResource.VOLUME.on().wakesAll(),
                EventResource.STORAGE_CLASS.on().wakesAll(),
                EventResource.CSI_DRIVER.on().wakesAll());
    }

    private static boolean mayShareAVolume(PodInfo pod, ClusterChange<PodInfo> change) {
        return !change.object().volumes().isEmpty()
                && change.objects()
                        .map(objects -> !Collections.disjoint(
                                Attachable.of(pod, objects.storage()),
                                Attachable.of(change.object(), objects.storage())))
                        .orElse(true);
    }
}
