package dev.stowage.estimator.internal.optimize;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.drain.Twins;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Swaps the seats of {@link Twins} in a packing. */
final class TwinSeats {
    private TwinSeats() {}

    /**
     * The same packing, with seats swapped among twins so that as many as possible keep their zone. Then a spread holds
     * however the moves are cut into steps. The first nodes' pods get the seats on nodes of the input, so that
     * purchases can wait. The pods must still be on the leaving nodes.
     */
    static Vector<Assignment> keepingZones(
            Vector<Assignment> packing, Vector<String> leaving, ClusterSnapshot snapshot) {
        Map<ObjectKey, String> seats =
                packing.toJavaMap(HashMap::new, seat -> seat.pod().key(), Assignment::node);
        return leaving.flatMap(name -> EvictionRules.evictedFrom(snapshot.nodeInfo(name))
                        .filter(pod -> seats.containsKey(pod.key()))
                        .map(pod -> new Assignment(pod, name)))
                .groupBy(origin -> Twins.kindOf(origin.pod()))
                .values()
                .toVector()
                .flatMap(twins -> seat(
                        twins,
                        twins.map(twin -> requireNonNull(seats.get(twin.pod().key()))),
                        snapshot));
    }

    private static List<Assignment> seat(Vector<Assignment> origins, Vector<String> seats, ClusterSnapshot snapshot) {
        Map<Optional<String>, Deque<String>> free = new LinkedHashMap<>();
        seats.sortBy(node -> snapshot.nodeInfo(node).spec().planned())
                .forEach(node -> free.computeIfAbsent(zoneOf(node, snapshot), unused -> new ArrayDeque<>())
                        .add(node));
        List<Assignment> seated = new ArrayList<>();
        Deque<PodInfo> displaced = new ArrayDeque<>();
        for (Assignment origin : origins) {
            Deque<String> inZone = free.get(zoneOf(origin.node(), snapshot));
            if (inZone == null || inZone.isEmpty()) {
                displaced.add(origin.pod());
            } else {
                seated.add(new Assignment(origin.pod(), inZone.remove()));
            }
        }
        free.values().stream()
                .flatMap(Deque::stream)
                .forEach(node -> seated.add(new Assignment(displaced.remove(), node)));
        return seated;
    }

    private static Optional<String> zoneOf(String node, ClusterSnapshot snapshot) {
        return Optional.ofNullable(snapshot.nodeInfo(node).labels().get(Labels.ZONE));
    }
}
