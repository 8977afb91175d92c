package dev.stowage.estimator.internal.machines;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.Resources;
import io.vavr.Lazy;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Lets the nodes that are on their way stand as what they will be, so that no node is bought twice.
 *
 * <ul>
 *   <li>A node is on its way only for {@link Settings#provisionTime} from its creation. Without its age or {@link Settings#now}, it may be.
 *   <li>It keeps the size and labels that it has reported, and gains only what it lacks.
 * </ul>
 */
public final class StartingNodes {
    private StartingNodes() {}

    /** Completes the starting members in the snapshot, adds the machines of launched NodeClaims, and returns the names of both. */
    public static Vector<String> complete(
            ClusterSnapshot snapshot, Seq<NodeGroup> groups, Collection<PodInfo> pending, Settings settings) {
        Lazy<List<PodInfo>> pendingDaemons =
                Lazy.of(() -> pending.stream().filter(PodInfo::isDaemon).toList());
        SortedSet<String> starting = new TreeSet<>();
        for (NodeGroup group : groups) {
            List<NodeInfo> nodes = new ArrayList<>();
            group.members().forEach(member -> snapshot.getNodeInfo(member).ifPresent(nodes::add));
            for (NodeSpec launched : group.launched()) {
                if (isYoung(launched, settings)
                        && snapshot.getNodeInfo(launched.name()).isEmpty()) {
                    snapshot.addNodeInfo(NodeInfo.of(launched));
                }
                snapshot.getNodeInfo(launched.name()).ifPresent(nodes::add);
            }
            for (NodeInfo node : nodes) {
                if (isStarting(node, group, settings) && starting.add(node.name())) {
                    NodeInfo ready = whenReady(node, group);
                    snapshot.updateNode(ready.spec());
                    ready.slices().stream().skip(node.slices().size()).forEach(snapshot::putSlice);
                    addMissingDaemons(ready, group.offeringLike(node.spec()), pendingDaemons.get(), snapshot);
                }
            }
        }
        return Vector.ofAll(starting);
    }

    /** Whether a member is not ready yet, has a start-up taint, or has yet to show its devices. */
    public static boolean isStarting(NodeInfo node, NodeGroup group, Settings settings) {
        NodeSpec spec = node.spec();
        if (!isYoung(spec, settings)
                || spec.unschedulable()
                || spec.taints().stream().anyMatch(LifeCycleTaints::isLeaving)) {
            return false;
        }
        if (!spec.ready()) {
            // One that has run a workload is not starting but failing.
            return !node.pods()
                    .exists(pod ->
                            !pod.isDaemon() && !pod.isMirror() && pod.state().phase() == PodState.Phase.RUNNING);
        }
        return spec.taints().stream().anyMatch(group::isStartupTaint) || awaitsDevices(node, group.offeringLike(spec));
    }

    private static boolean isYoung(NodeSpec node, Settings settings) {
        return node.createdAt()
                .flatMap(created -> settings.now().map(created.plus(settings.provisionTime())::isAfter))
                .orElse(true);
    }

    /** A starting member as it will be. Its own slices come first, and its pods stay as they are. */
    public static NodeInfo whenReady(NodeInfo node, NodeGroup group) {
        NodeSpec own = node.spec();
        Offering offering = group.offeringLike(own);
        NodeInfo fresh = offering.template().emptyNode(own.name());
        NodeSpec.Builder ready = own.toBuilder()
                .ready(true)
                .taints(Stream.concat(
                                offering.taints().stream(),
                                own.taints().stream().filter(taint -> !group.isStartupTaint(taint)))
                        .distinct()
                        .toList())
                .features(own.features().isEmpty() ? fresh.spec().features() : own.features())
                .csiDrivers(own.csiDrivers().isEmpty() ? offering.csiDrivers() : own.csiDrivers());
        if (!isSameMachine(own, offering)) {
            return node.withSpec(ready.build());
        }
        boolean devices = awaitsDevices(node, offering);
        return node.withSpec(ready.labels(NodeLabels.merge(fresh.labels(), own.labels()))
                        .allocatable(filled(own.allocatable(), offering.allocatable(), devices))
                        .capacity(filled(own.capacity(), fresh.spec().capacity(), devices))
                        .build())
                .withSlices(Stream.concat(
                                node.slices().stream(),
                                fresh.slices().stream().filter(slice -> devices && lacksDriver(node.slices(), slice)))
                        .toList());
    }

    private static Resources filled(Resources own, Resources promised, boolean withDevices) {
        Map<String, Long> amounts = promised.toMap();
        amounts.keySet().removeIf(name -> !withDevices && Accelerators.isOne(name));
        amounts.putAll(own.toMap());
        return MachineSize.resources(amounts);
    }

    /** A pool may mix machines, and one of another type will never have the offering's devices. */
    private static boolean isSameMachine(NodeSpec node, Offering offering) {
        Optional<String> type = NodeLabels.instanceType(node.labels()::get);
        if (type.isPresent() && offering.instanceType().isPresent()) {
            return type.get().equalsIgnoreCase(offering.instanceType().get());
        }
        long cpu = node.allocatable().milliCpu();
        return cpu == 0 || Math.abs(cpu - offering.allocatable().milliCpu()) <= cpu / 10;
    }

    private static boolean awaitsDevices(NodeInfo node, Offering offering) {
        Set<String> promised = Accelerators.in(offering.allocatable()).keySet();
        if ((promised.isEmpty() && offering.slices().isEmpty()) || !isSameMachine(node.spec(), offering)) {
            return false;
        }
        Set<String> shown = Accelerators.in(node.spec().allocatable()).keySet();
        // GPUs that are offered or used as slices, as shares or through DRA will not come back under the promised name.
        boolean underOtherNames = !promised.containsAll(shown)
                || !promised.containsAll(Accelerators.in(node.requested()).keySet())
                || node.slices().stream()
                        .anyMatch(slice ->
                                Accelerators.isGpuDriver(slice.driver()) && lacksDriver(offering.slices(), slice));
        return !underOtherNames
                && (!shown.containsAll(promised)
                        || offering.slices().stream().anyMatch(slice -> lacksDriver(node.slices(), slice)));
    }

    private static boolean lacksDriver(List<SliceInfo> slices, SliceInfo wanted) {
        return slices.stream().noneMatch(slice -> slice.driver().equals(wanted.driver()));
    }

    private static void addMissingDaemons(
            NodeInfo node, Offering offering, List<PodInfo> pendingDaemons, ClusterSnapshot snapshot) {
        Seq<PodInfo> known = node.pods()
                .prependAll(pendingDaemons.stream()
                        .filter(pod -> pod.shape().nodeRules().selects(node.spec()))
                        .toList());
        for (PodInfo daemon : offering.daemons()) {
            boolean isKnown = known.exists(pod -> pod.namespace().equals(daemon.namespace())
                    && (daemon.isDaemon()
                            ? pod.workload().equals(daemon.workload())
                            : pod.isMirror() && pod.name().startsWith(daemon.name())));
            if (!isKnown) {
                snapshot.forceAddPod(daemon.replacement(daemon.name() + "-" + node.name()), node.name());
            }
        }
    }
}
