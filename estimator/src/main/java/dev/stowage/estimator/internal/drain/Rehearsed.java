package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What became of each node's pods, in the order of the nodes. */
public record Rehearsed(Map<String, Moves> byNode) {

    /** Sorts the moves by the node that each pod was on. */
    static Rehearsed of(ClusterSnapshot snapshot, List<String> nodes, Moves all) {
        Map<String, Moves> byNode = new LinkedHashMap<>();
        nodes.forEach(name -> byNode.put(name, all.from(snapshot.nodeInfo(name))));
        return new Rehearsed(byNode);
    }

    /**
     * Names some of the nodes with a stranded pod. One that stays makes about a node's worth of room for the others' pods, so
     * as many are named as the stranded pods would fill; and at least one node in a hundred, which bounds the further tries.
     */
    static Rehearsed blaming(ClusterSnapshot snapshot, List<String> nodes, Moves mingled) {
        Moves stranded = new Moves(Vector.empty(), mingled.stranded(), mingled.doubts(), mingled.order());
        Map<String, Moves> failures = of(snapshot, nodes, stranded).failures();
        List<String> failing = List.copyOf(failures.keySet());
        double lacking = 0;
        for (Map.Entry<String, Moves> failure : failures.entrySet()) {
            Resources size = snapshot.nodeInfo(failure.getKey()).spec().allocatable();
            for (Obstacle obstacle : failure.getValue().stranded()) {
                lacking += ReturnOrder.shareOf(obstacle.pod().orElseThrow(), size);
            }
        }
        int count = Math.min(failing.size(), Math.max((int) lacking, nodes.size() / 100) + 1);
        List<String> named = IntStream.rangeClosed(1, count)
                .mapToObj(i -> failing.get(i * failing.size() / count - 1))
                .toList();
        return of(snapshot, named, stranded);
    }

    /** Cordons all the nodes, and drains one after another. One that cannot be emptied is reopened, and the rest go on. */
    static Rehearsed inTurn(
            ClusterSnapshot snapshot, List<String> nodes, Function<String, Moves> drain, Consumer<NodeInfo> reopened) {
        return snapshot.tryOut(() -> {
            Map<String, NodeSpec> found = new HashMap<>();
            for (String name : nodes) {
                found.put(name, snapshot.nodeInfo(name).spec());
                Cordon.put(snapshot, name);
            }
            Map<String, Moves> byNode = new LinkedHashMap<>();
            for (String name : nodes) {
                Moves moves = drain.apply(name);
                byNode.put(name, moves);
                if (!moves.hold()) {
                    Optional.ofNullable(found.get(name)).ifPresent(snapshot::updateNode);
                    reopened.accept(snapshot.nodeInfo(name));
                }
            }
            return new Rehearsed(Collections.unmodifiableMap(byNode));
        });
    }

    public boolean holds() {
        return byNode.values().stream().allMatch(Moves::hold);
    }

    /** The moves of the nodes that were emptied. */
    public Vector<Assignment> placed() {
        return Vector.ofAll(byNode.values()).filter(Moves::hold).flatMap(Moves::placed);
    }

    public Vector<Obstacle> stranded() {
        return Vector.ofAll(byNode.values()).flatMap(Moves::stranded);
    }

    /** The nodes that could not be emptied. */
    public Map<String, Moves> failures() {
        Map<String, Moves> failures = new LinkedHashMap<>(byNode);
        failures.values().removeIf(Moves::hold);
        return failures;
    }
}
