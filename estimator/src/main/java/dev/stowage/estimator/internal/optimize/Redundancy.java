package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Concentration;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.internal.drain.Footprints;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.internal.WorkloadKey;
import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Selector;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Keeps two zones, or else two nodes, for a workload that has them. The packer knows only Kubernetes' rules, so for the
 * search one or two of the evicted replicas get a rule that says so.
 */
final class Redundancy {
    private static final String PAIR_LABEL = "stowage.dev/kept-apart";

    /** An evicted pod's replacement, and where the pod was. */
    record Evicted(PodInfo pod, String node, Optional<String> zone) {}

    private final Footprints today;

    /** The snapshot must not change afterwards. */
    Redundancy(ClusterSnapshot before) {
        today = Footprints.in(before);
    }

    /** Why these moves off the leaving nodes may not be made, if a workload would lose its second node or zone. */
    Optional<Obstacle> lostBy(Vector<Assignment> moves, Vector<String> leaving, ClusterSnapshot snapshot) {
        for (Concentration one : Footprints.concentratedBy(moves, leaving.toJavaSet(), snapshot)) {
            PodInfo pod = moves.map(Assignment::pod)
                    .find(moved -> moved.namespace().equals(one.namespace())
                            && moved.workload().equals(one.workload()))
                    .get();
            boolean onOneNode = one.scope() == Concentration.Scope.NODE;
            if ((onOneNode ? today.nodesOf(pod) : today.zonesOf(pod)).size() >= 2) {
                return Optional.of(Obstacle.of(
                                Obstacle.Reason.LOSES_REDUNDANCY,
                                pod,
                                "all pods of its workload could end up " + (onOneNode ? "on one node" : "in one zone"))
                        .liftedBy("give the workload a required spread, so that the scheduler keeps its pods apart"));
            }
        }
        return Optional.empty();
    }

    /** The replacements, some with a stricter rule. The evicted pods must be off their nodes in the snapshot. */
    List<PodInfo> constrain(List<Evicted> evicted, ClusterSnapshot snapshot) {
        Map<WorkloadKey, List<Evicted>> byWorkload = new LinkedHashMap<>();
        evicted.forEach(one -> byWorkload
                .computeIfAbsent(
                        new WorkloadKey(one.pod().namespace(), one.pod().workload()), unused -> new ArrayList<>())
                .add(one));
        Footprints staying = Footprints.in(snapshot);
        return byWorkload.values().stream()
                .flatMap(replicas -> constrain(Vector.ofAll(replicas), staying).toJavaStream())
                .toList();
    }

    private Vector<PodInfo> constrain(Vector<Evicted> replicas, Footprints staying) {
        Vector<PodInfo> pods = replicas.map(Evicted::pod);
        Set<String> zones = staying.zonesOf(pods.head());
        Set<String> nodes = staying.nodesOf(pods.head());
        if (zones.size() >= 2 || today.nodesOf(pods.head()).size() < 2) {
            return pods;
        }
        // The first replica of each zone that the workload would lose.
        List<Integer> last = Vector.ofAll(IntStream.range(0, replicas.size()).boxed())
                .filter(i -> replicas.get(i)
                        .zone()
                        .filter(zone -> !zones.contains(zone))
                        .isPresent())
                .distinctBy(i -> replicas.get(i).zone())
                .asJava();
        boolean hadTwoZones = today.zonesOf(pods.head()).size() >= 2;
        if (hadTwoZones && zones.size() == 1 && !last.isEmpty()) {
            return pods.update(last.get(0), pod -> requiring(pod, inAnotherZoneThan(zones), List.of()));
        }
        if (hadTwoZones && last.size() >= 2) {
            for (int i : last.subList(0, 2)) {
                Requirement sameZone =
                        Requirement.equal(Labels.ZONE, replicas.get(i).zone().orElseThrow());
                pods = pods.update(i, pod -> requiring(pod, List.of(sameZone), List.of()));
            }
            return pods;
        }
        if (nodes.size() == 1) {
            return pods.update(0, pod -> requiring(pod, List.of(), notIn(NodeSelector.NAME_FIELD, nodes)));
        }
        return nodes.isEmpty() && replicas.map(Evicted::node).distinct().size() >= 2
                ? pods.update(0, Redundancy::apartFromItsPair).update(1, Redundancy::apartFromItsPair)
                : pods;
    }

    private static List<Requirement> inAnotherZoneThan(Set<String> zones) {
        return List.of(
                notIn(Labels.ZONE, zones).get(0), new Requirement(Labels.ZONE, Requirement.Operator.EXISTS, List.of()));
    }

    private static List<Requirement> notIn(String key, Set<String> values) {
        return List.of(new Requirement(key, Requirement.Operator.NOT_IN, List.copyOf(values)));
    }

    private static PodInfo requiring(PodInfo pod, List<Requirement> labels, List<Requirement> fields) {
        NodeRules rules = pod.shape().nodeRules();
        NodeSelector required = rules.required();
        List<NodeSelector.Term> terms =
                required == null ? List.of(new NodeSelector.Term(Selector.EVERYTHING, List.of())) : required.terms();
        NodeSelector stricter = new NodeSelector(terms.stream()
                .map(term -> new NodeSelector.Term(
                        term.labels().and(Selector.of(labels)),
                        Vector.ofAll(term.fields()).appendAll(fields).asJava()))
                .toList());
        // A spread that honours node affinity would count fewer domains, and let the pod go where the real one may not.
        boolean spreads = pod.shape().podRules().spread().stream()
                .anyMatch(
                        spread -> spread.required() && (spread.topologyKey().equals(Labels.ZONE) || !fields.isEmpty()));
        return spreads ? pod : pod.withShape(pod.shape().withNodeRules(rules.requiring(stricter)));
    }

    private static PodInfo apartFromItsPair(PodInfo pod) {
        String pair = pod.workload().kind() + "." + pod.workload().name();
        PodRules rules = pod.shape().podRules();
        AffinityTerm apart = new AffinityTerm(
                Selector.of(List.of(Requirement.equal(PAIR_LABEL, pair))),
                List.of(pod.namespace()),
                Selector.NOTHING,
                Labels.HOSTNAME);
        PodRules stricter = new PodRules(
                rules.affinity(),
                Vector.ofAll(rules.antiAffinity()).append(apart).toJavaList(),
                rules.preferred(),
                rules.spread());
        return pod.withLabels(pod.labels().with(PAIR_LABEL, pair))
                .withShape(pod.shape().withPodRules(stricter));
    }
}
