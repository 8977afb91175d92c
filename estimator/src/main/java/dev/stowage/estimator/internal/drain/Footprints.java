package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Concentration;
import dev.stowage.estimator.drain.Concentration.Scope;
import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.WorkloadKey;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The nodes and zones that each workload's pods are in. Pods without a controller, and those that go with their node, are left out. */
public final class Footprints implements PodIndex {
    private record All() implements Key<Footprints> {
        @Override
        public Footprints create() {
            return new Footprints();
        }
    }

    private record Footprint(Counts<String> nodes, Counts<String> zones) {}

    private final Map<WorkloadKey, Footprint> footprints = new HashMap<>();

    private Footprints() {}

    /** Valid until the snapshot changes. */
    public static Footprints in(SnapshotView cluster) {
        return cluster.index(new All());
    }

    /** The nodes that the pod's workload is on, in no particular order. */
    public Set<String> nodesOf(PodInfo pod) {
        Footprint footprint = footprints.get(WorkloadKey.of(pod));
        return footprint == null ? Set.of() : footprint.nodes().keys();
    }

    /** The zones that the pod's workload is in, in no particular order. */
    public Set<String> zonesOf(PodInfo pod) {
        Footprint footprint = footprints.get(WorkloadKey.of(pod));
        return footprint == null ? Set.of() : footprint.zones().keys();
    }

    @Override
    public void update(PodInfo pod, NodeSpec node, int sign) {
        if (pod.owner() == null
                || EvictionRules.goesWithNode(pod)
                || pod.state().terminating()) {
            return;
        }
        Footprint footprint = footprints.computeIfAbsent(
                WorkloadKey.of(pod), unused -> new Footprint(new Counts<>(), new Counts<>()));
        footprint.nodes().add(node.name(), sign);
        String zone = node.labels().get(Labels.ZONE);
        if (zone != null) {
            footprint.zones().add(zone, sign);
        }
    }

    /** The workloads that span several nodes or zones, and would not once the leaving nodes' pods have made these moves. */
    public static Vector<Concentration> concentratedBy(
            Seq<Assignment> moves, Set<String> leaving, SnapshotView cluster) {
        Footprints before = in(cluster);
        Seq<Assignment> atRisk = moves.filter(move -> before.spansAtMost(move.pod(), leaving.size() + 1));
        return Vector.ofAll(atRisk.groupBy(move -> WorkloadKey.of(move.pod())).values())
                .flatMap(own -> Stream.of(Scope.values())
                        .flatMap(scope -> before.concentration(own, scope, leaving, cluster).stream())
                        .limit(1)
                        .toList())
                .sorted(Comparator.comparing(Concentration::namespace)
                        .thenComparing(one -> one.workload().name()));
    }

    /** Whether the pod's workload is on several nodes, or in several zones, but no more than so many. */
    private boolean spansAtMost(PodInfo pod, int places) {
        int nodes = nodesOf(pod).size();
        int zones = zonesOf(pod).size();
        return (nodes > 1 && nodes <= places) || (zones > 1 && zones <= places);
    }

    /** The moves are all those of one workload. */
    private Optional<Concentration> concentration(
            Seq<Assignment> moves, Scope scope, Set<String> leaving, SnapshotView cluster) {
        PodInfo pod = moves.head().pod();
        if ((scope == Scope.NODE ? nodesOf(pod) : zonesOf(pod)).size() < 2) {
            return Optional.empty();
        }
        Function<String, Optional<String>> placeOf = name -> scope == Scope.NODE
                ? Optional.of(name)
                : cluster.getNodeInfo(name).map(node -> node.labels().get(Labels.ZONE));
        Optional<String> place = placeOf.apply(moves.head().node());
        boolean isTheOnlyOne = moves.forAll(move -> placeOf.apply(move.node()).equals(place))
                && nodesOf(pod).stream()
                        .allMatch(name ->
                                leaving.contains(name) || placeOf.apply(name).equals(place));
        return isTheOnlyOne
                ? place.map(name -> new Concentration(pod.namespace(), pod.workload(), scope, name))
                : Optional.empty();
    }
}
