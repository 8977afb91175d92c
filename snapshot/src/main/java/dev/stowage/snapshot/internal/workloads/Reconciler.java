package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.internal.workloads.PodWriter.Cause;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Carries out the controllers' passes: it deletes pods, and names, admits and creates new ones. It belongs to one thread. */
final class Reconciler {
    private final ClusterState state;
    private final PodWriter writer;
    private final PodGate gate;
    private final Map<ObjectId, Integer> lastNumbers = new HashMap<>();
    private final NavigableSet<ObjectId> rolling;

    Reconciler(ClusterState state, PodWriter writer, PodGate gate, Set<ObjectId> rolling) {
        this.state = state;
        this.writer = writer;
        this.gate = gate;
        this.rolling = new TreeSet<>(rolling);
    }

    /** The workloads that had pods left to replace at their last pass. */
    Set<ObjectId> rolling() {
        return Collections.unmodifiableSet(rolling);
    }

    /** The workload has been deleted. */
    void forget(ObjectId id) {
        rolling.remove(id);
        gate.forget(id);
    }

    /** One pass of every DaemonSet's controller, for this node alone. */
    void reconcileDaemonsOn(NodeSpec node) {
        List<PodInfo> daemons = daemonsOf(node.name());
        for (WorkloadSpec spec : state.objects().workloads("DaemonSet")) {
            List<PodInfo> own = daemons.stream()
                    .filter(pod -> state.objects().controllerOf(pod).equals(Optional.of(spec.id())))
                    .toList();
            // One node cannot tell how far a rollout may go.
            WorkloadSpec still = spec.with(spec.wanted(), UpdateStrategy.ON_DELETE, null, spec.revision());
            carryOut(spec, Reconciliation.ofDaemons(factoryOf(still), own, List.of(node), this::exists, false));
        }
    }

    /** The DaemonSet pods that are on a node or wait for it. */
    List<PodInfo> daemonsOf(String node) {
        return Stream.concat(
                        state.snapshot()
                                .nodeInfo(node)
                                .pods()
                                .filter(PodInfo::isDaemon)
                                .toJavaStream()
                                .map(pod -> pod.withState(pod.state().on(node))),
                        state.unbound().stream()
                                .filter(pod ->
                                        pod.isDaemon() && PodFactory.nodeOf(pod).equals(Optional.of(node))))
                .toList();
    }

    /** Creates one pod in place of a lost one, and leaves the workload's others as they are. */
    void replace(ObjectId id, PodInfo lost) {
        successorOf(id, lost)
                .filter(pod -> !exists(pod.key()) && gate.admits(id, pod))
                .ifPresent(pod -> writer.create(pod, "in place of " + lost));
    }

    /** A DaemonSet's goes through the queue, so that it cannot take back the room of the pod that preempted it. */
    private Optional<PodInfo> successorOf(ObjectId id, PodInfo lost) {
        Successors successors = new Successors(state.objects());
        if (!lost.isDaemon()) {
            boolean keepsName =
                    id.kind().equals("StatefulSet") || JobProgress.indexOf(lost).isPresent();
            return Optional.of(successors.of(lost, keepsName ? lost.name() : id.name() + "-" + freshNumber(id)));
        }
        return PodFactory.nodeOf(lost)
                .flatMap(state.snapshot()::getNodeInfo)
                .filter(node -> lost.shape().nodeRules().tolerates(node.spec())
                        && daemonsOf(node.name()).stream()
                                .noneMatch(pod -> Objects.equals(pod.owner(), lost.owner())
                                        && pod.namespace().equals(lost.namespace())))
                .map(node -> PodFactory.pinned(successors.of(lost, id.name() + "-" + node.name()), node.name()));
    }

    /** One pass of the workload's controller. With {@code toTheEnd}, a rollout skips its steps. */
    void reconcile(WorkloadSpec spec, boolean toTheEnd) {
        ObjectId id = spec.id().asController();
        List<PodInfo> pods = state.podsOf(id);
        PodFactory factory = factoryOf(spec);
        WorkloadSpec previous = spec.revision() == null ? null : spec.revision().previous();
        gate.forget(id);
        // A DaemonSet's new pod can be ready before this pass has ended.
        noteProgress(spec, pods);
        if (spec.isDaemonSet()) {
            List<NodeSpec> nodes = state.snapshot().listNodeInfos().stream()
                    .map(NodeInfo::spec)
                    .toList();
            carryOut(spec, Reconciliation.ofDaemons(factory, pods, nodes, this::exists, toTheEnd));
        } else {
            spec.checkReplicas((long) state.unbound().size() + spec.wanted() - pods.size());
            carryOut(
                    spec,
                    spec.isStatefulSet()
                            ? Reconciliation.ofOrdinals(
                                    factory, previous == null ? factory : factoryOf(previous), pods, toTheEnd)
                            : Reconciliation.ofReplicas(factory, pods, () -> freshNumber(id), toTheEnd));
        }
        noteProgress(spec, state.podsOf(id));
    }

    private void noteProgress(WorkloadSpec spec, List<PodInfo> pods) {
        ObjectId id = spec.id().asController();
        long old = pods.stream()
                .filter(pod -> spec.isOutdated(pod) && !pod.state().terminating())
                .count();
        if (spec.strategy().replacesPods()
                && old > (spec.isDaemonSet() ? 0 : spec.strategy().partition().roundedUp(spec.wanted()))) {
            rolling.add(id);
        } else {
            rolling.remove(id);
        }
    }

    private void carryOut(WorkloadSpec spec, Reconciliation pass) {
        pass.deletions().forEach(this::retire);
        for (PodInfo pod : pass.creations()) {
            if (exists(pod.key()) || !gate.admits(spec.id().asController(), pod)) {
                continue;
            }
            if (spec.isDaemonSet()) {
                writer.seat(pod, PodFactory.nodeOf(pod).orElseThrow());
            } else {
                writer.create(pod, "by " + spec.id().asController());
            }
        }
    }

    private PodFactory factoryOf(WorkloadSpec spec) {
        return new PodFactory(
                spec, state.objects(), () -> state.podsOf(spec.id().asController()));
    }

    void retire(PodInfo pod) {
        writer.remove(pod.key(), Cause.RETIRED);
    }

    private boolean exists(ObjectKey pod) {
        return state.pod(pod).isPresent();
    }

    private int freshNumber(ObjectId id) {
        while (true) {
            int number = lastNumbers.merge(id, 1, Integer::sum);
            ObjectKey key = new ObjectKey(id.key().namespace(), id.name() + "-" + number);
            if (!exists(key) && !writer.isReserved(key)) {
                return number;
            }
        }
    }
}
