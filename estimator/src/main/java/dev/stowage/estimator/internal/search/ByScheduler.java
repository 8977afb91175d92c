package dev.stowage.estimator.internal.search;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.internal.offerings.Charge;
import dev.stowage.estimator.internal.packing.NodeKind;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds how many nodes are needed when all arrive at once and the scheduler, rather than a packer, places the pods in its
 * queue's order. It raises a packing's count until the scheduler places as many pods, and then narrows the step down.
 */
final class ByScheduler {
    /** The search ends when the count is known to one part in so many. */
    private static final int PRECISION = 100;

    private final PackingProblem problem;
    private final Packed packed;
    private final SchedulerRun scheduler;
    private final List<PodInfo> queue = new ArrayList<>();
    private final Map<ObjectKey, Integer> classOf = new HashMap<>();

    /** The kinds of the most nodes that may be added. They repeat the packing's, so the zones keep their shares. */
    private final List<NodeKind> kinds = new ArrayList<>();

    private final Map<String, Integer> numberOf = new HashMap<>();

    /** The packing has a node. */
    ByScheduler(PackingProblem problem, Packed packed, Function<PodInfo, Selector> siblings) {
        this.problem = problem;
        this.packed = packed;
        scheduler = new SchedulerRun(problem.settings().scheduler(), siblings);
        for (int podClass : new GroupSizes(problem, problem.kinds()).placeable()) {
            queue.addAll(problem.classes().get(podClass).pods());
            problem.classes().get(podClass).pods().forEach(pod -> classOf.put(pod.key(), podClass));
        }
        queue.sort(SchedulerRun.QUEUE_ORDER);
        long[] room = problem.limits().room();
        for (NodeKind kind = packed.kinds().get(0); kinds.size() < queue.size() && Charge.fit(kind.charges(), room); ) {
            Charge.deduct(kind.charges(), 1, room);
            kinds.add(kind);
            kind = packed.kinds().get(kinds.size() % packed.nodes());
        }
    }

    Packed pack() {
        int tooFew = packed.nodes() - 1;
        int nodes = packed.nodes();
        List<SchedulerRun.Bound> best = play(nodes);
        for (int step = Math.max(1, nodes / 8); best.size() < packed.placed() && nodes < kinds.size(); step *= 2) {
            tooFew = nodes;
            nodes = Math.min(nodes + step, kinds.size());
            best = play(nodes);
        }
        while (nodes - tooFew > Math.max(1, nodes / PRECISION)) {
            int middle = (tooFew + nodes) / 2;
            List<SchedulerRun.Bound> bound = play(middle);
            if (bound.size() < Math.min(best.size(), packed.placed())) {
                tooFew = middle;
            } else {
                nodes = middle;
                best = bound;
            }
        }
        return replay(best);
    }

    /** Existing nodes take only the pods that a spread or an affinity has kept off them so far. */
    private List<SchedulerRun.Bound> play(int count) {
        ClusterSnapshot snapshot = problem.snapshot();
        return snapshot.tryOut(() -> {
            Set<String> candidates = new HashSet<>();
            problem.backlog().curableNodes().forEach(node -> candidates.add(node.name()));
            for (int i = 0; i < count; i++) {
                String name = String.format(Locale.ROOT, "<new node %09d>", i);
                kinds.get(i).offering().template().addTo(snapshot, problem.runner(), name);
                numberOf.put(name, i);
                candidates.add(name);
            }
            return scheduler
                    .play(snapshot, queue, node -> candidates.contains(node.name()))
                    .bound();
        });
    }

    /** The same placements without the nodes that stayed empty, and a further node for any pod that the scheduler left. */
    private Packed replay(List<SchedulerRun.Bound> bindings) {
        Packer packer = Packer.of(problem);
        Map<Integer, Integer> positions = new HashMap<>();
        return packer.tryOut(() -> {
            for (SchedulerRun.Bound bound : bindings) {
                int podClass = requireNonNull(classOf.get(bound.pod().key()));
                Integer number = numberOf.get(bound.node());
                if (number == null) {
                    packer.placeOnExisting(podClass, bound.node());
                } else if (positions.containsKey(number)) {
                    packer.placeOnNew(podClass, positions.get(number));
                } else if (packer.addNodeFor(podClass, kinds.get(number)).fits()) {
                    positions.put(number, packer.newNodes().size() - 1);
                }
            }
            new Filling(problem, packer, problem.kinds()).complete(Filling.Choice.CHEAPEST);
        });
    }
}
