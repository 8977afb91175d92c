package dev.stowage.estimator.internal.packing;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.loop.PodScheduler;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds how many nodes are needed when all arrive at once and the scheduler, rather than a packer, places the pods in its
 * queue's order. It raises first-fit's count until the scheduler places as many pods, and then narrows the step down.
 */
public record ByScheduler(SchedulerConfiguration configuration, Function<PodInfo, Selector> siblings)
        implements PackingStrategy {
    private static final Comparator<Queued> QUEUE_ORDER = Comparator.<Queued>comparingInt(
                    queued -> queued.pod().priority())
            .reversed()
            .thenComparing(queued -> queued.pod().createdAt())
            .thenComparing(queued -> queued.pod().key());

    /** The search ends when the count is known to one part in so many. */
    private static final int PRECISION = 100;

    private record Queued(PodInfo pod, int podClass) {}

    /** A pod of a class went to the new node at this position. */
    private record Bound(int podClass, int position) {}

    @Override
    public Packed pack(PackingProblem problem) {
        Packed packed = new FirstFit().pack(problem);
        if (packed.nodes() == 0) {
            return packed;
        }
        Trials trials = new Trials(problem, packed);
        int tooFew = packed.nodes() - 1;
        int nodes = packed.nodes();
        List<Bound> best = trials.run(nodes);
        for (int step = Math.max(1, nodes / 8); best.size() < packed.placed() && trials.allows(nodes + 1); step *= 2) {
            tooFew = nodes;
            nodes = IntStream.rangeClosed(nodes + 1, nodes + step)
                    .filter(trials::allows)
                    .max()
                    .orElseThrow();
            best = trials.run(nodes);
        }
        while (nodes - tooFew > Math.max(1, nodes / PRECISION)) {
            int middle = (tooFew + nodes) / 2;
            List<Bound> bound = trials.run(middle);
            if (bound.size() < Math.min(best.size(), packed.placed())) {
                tooFew = middle;
            } else {
                nodes = middle;
                best = bound;
            }
        }
        List<Bound> chosen = best;
        return problem.snapshot().tryOut(() -> trials.replay(chosen));
    }

    private final class Trials {
        private final PackingProblem problem;
        private final List<Queued> queue = new ArrayList<>();

        /** The template of each of first-fit's nodes. More nodes repeat these, so the zones keep their shares. */
        private final Vector<Integer> templates;

        Trials(PackingProblem problem, Packed packed) {
            this.problem = problem;
            IntStream.range(0, problem.classes().size())
                    .forEach(i -> problem.classes().get(i).pods().forEach(pod -> queue.add(new Queued(pod, i))));
            queue.sort(QUEUE_ORDER);
            templates = packed.newNodes()
                    .map(node -> problem.group()
                            .templates()
                            .indexWhere(template -> template.zone().equals(node.zone())));
        }

        boolean allows(int nodes) {
            return nodes <= queue.size() && problem.limitAt(nodes - 1).isEmpty();
        }

        private int templateAt(int position) {
            return templates.get(position % templates.size());
        }

        List<Bound> run(int count) {
            return problem.snapshot().tryOut(() -> {
                List<NodeInfo> nodes = new ArrayList<>();
                IntStream.range(0, count)
                        .forEach(i -> nodes.add(problem.group()
                                .templates()
                                .get(templateAt(i))
                                .addTo(problem.snapshot(), problem.runner(), problem.nodeName(i))));
                return schedule(nodes);
            });
        }

        /** A pod that fails is tried again after the others, as the event of a pod being bound would have it. */
        private List<Bound> schedule(List<NodeInfo> nodes) {
            Map<String, Integer> positions =
                    IntStream.range(0, nodes.size()).boxed().collect(Collectors.toMap(problem::nodeName, i -> i));
            PodScheduler scheduler = new PodScheduler(configuration, siblings);
            List<Bound> bound = new ArrayList<>();
            List<Queued> waiting = queue;
            for (int before = -1; before < bound.size(); ) {
                before = bound.size();
                BitSet refused = new BitSet();
                List<Queued> parked = new ArrayList<>();
                for (Queued next : waiting) {
                    String node = refused.get(next.podClass())
                            ? null
                            : scheduler
                                    .schedule(problem.snapshot(), next.pod(), nodes)
                                    .node()
                                    .orElse(null);
                    if (node == null) {
                        refused.set(next.podClass());
                        parked.add(next);
                    } else {
                        int position = requireNonNull(positions.get(node));
                        nodes.set(position, problem.snapshot().nodeInfo(node));
                        bound.add(new Bound(next.podClass(), position));
                    }
                }
                waiting = parked;
            }
            return bound;
        }

        /** The same placements without the nodes that stayed empty, and a further node for any pod that the scheduler left. */
        Packed replay(List<Bound> bindings) {
            Packing packing = new Packing(problem);
            Map<Integer, Integer> opened = new HashMap<>();
            for (Bound bound : bindings) {
                Integer position = opened.get(bound.position());
                if (position != null) {
                    packing.placeOn(bound.podClass(), position);
                } else if (packing.placeOnAnotherNode(bound.podClass(), templateAt(bound.position()))) {
                    opened.put(bound.position(), packing.nodes() - 1);
                }
            }
            FirstFit.fill(packing, FirstFit.firstOrder(problem));
            return packing.finish();
        }
    }
}
