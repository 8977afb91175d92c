package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** One attempt at a {@link PackingProblem}. It changes the problem's snapshot, so make it inside a fork. */
public final class Packing {
    private final PackingProblem problem;
    private final ClusterSnapshot snapshot;
    private final List<NodeTemplate> templates;
    private final Bins bins;
    private final List<Cursor> cursors;
    private final Cycles cycles;
    private final int[] placedByClass;
    private final int[] nodesByTemplate;
    private final List<Assignment> placements = new ArrayList<>();
    private final List<List<PodInfo>> podsByNode = new ArrayList<>();

    public Packing(PackingProblem problem) {
        this.problem = problem;
        snapshot = problem.snapshot();
        templates = problem.group().templates().toJavaList();
        bins = new Bins(problem.dimensions().width());
        placedByClass = new int[problem.classes().size()];
        nodesByTemplate = new int[templates.size()];
        cycles = new Cycles(snapshot, problem.runner(), placedByClass.length);
        cursors = IntStream.range(0, placedByClass.length)
                .mapToObj(i -> new Cursor(snapshot, bins, problem.dimensions().demandOf(i), problem.budget()))
                .toList();
    }

    /** How many pods of the class have no node yet. */
    public int waiting(int podClass) {
        return problem.classes().get(podClass).size() - placedByClass[podClass];
    }

    public int placed() {
        return placements.size();
    }

    public int nodes() {
        return bins.size();
    }

    /** Places the class's next pod on the first new node that takes it, or else on one more. Says whether it did. */
    public boolean placeNext(int podClass) {
        return waiting(podClass) > 0 && (placeOnOpenNode(podClass) || placeOnAnotherNode(podClass));
    }

    /** Places the class's next pod on the first new node that takes it. */
    public boolean placeOnOpenNode(int podClass) {
        OptionalInt bin = cursors.get(podClass).place(cycles.start(podClass, nextOf(podClass)));
        if (bin.isPresent()) {
            record(podClass, bin.getAsInt());
        }
        return bin.isPresent();
    }

    /** Places the class's next pod on the new node at this position, counted from 0, if it fits there. */
    public boolean placeOn(int podClass, int position) {
        boolean fits = tryNode(podClass, snapshot.nodeInfo(bins.name(position)));
        if (fits) {
            bins.take(position, problem.dimensions().demandOf(podClass));
            record(podClass, position);
        }
        return fits;
    }

    /**
     * Adds a node for the class's next pod, in the zone with the fewest new nodes that admits it. A node that stays empty
     * is taken away again, as it would lower the minimum of every spread.
     */
    public boolean placeOnAnotherNode(int podClass) {
        if (problem.limitAt(nodes()).isPresent()) {
            return false;
        }
        for (int template : leastGrownFirst()) {
            if (placeOnAnotherNode(podClass, template)) {
                return true;
            }
        }
        return false;
    }

    /** The same with the group's template of this number. The caller sees to the limits. */
    boolean placeOnAnotherNode(int podClass, int template) {
        try (Fork fork = snapshot.fork()) {
            NodeInfo node = templates.get(template).addTo(snapshot, problem.runner(), problem.nodeName(nodes()));
            if (!tryNode(podClass, node)) {
                return false;
            }
            fork.commit();
            nodesByTemplate[template]++;
            podsByNode.add(new ArrayList<>());
            int bin = bins.add(node.name(), problem.dimensions().capacity());
            bins.take(bin, problem.dimensions().demandOf(podClass));
            record(podClass, bin);
            return true;
        }
    }

    private int[] leastGrownFirst() {
        if (templates.size() == 1) {
            return new int[1];
        }
        return IntStream.range(0, templates.size())
                .boxed()
                .sorted(Comparator.comparingInt(template -> nodesByTemplate[template]))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private boolean tryNode(int podClass, NodeInfo node) {
        return problem.budget()
                .tryNode(cycles.start(podClass, nextOf(podClass)), node)
                .fits();
    }

    private PodInfo nextOf(int podClass) {
        return problem.classes().get(podClass).pods().get(placedByClass[podClass]);
    }

    private void record(int podClass, int bin) {
        PodInfo pod = nextOf(podClass);
        placements.add(new Assignment(pod, bins.name(bin)));
        podsByNode.get(bin).add(pod);
        placedByClass[podClass]++;
    }

    /** The result, with a cause for each pod that is still waiting. */
    public Packed finish() {
        Leftovers left = new Leftovers();
        IntStream.range(0, placedByClass.length)
                .filter(podClass -> waiting(podClass) > 0)
                .forEach(podClass -> explain(podClass, left));
        List<NodeInfo> nodes = IntStream.range(0, nodes())
                .mapToObj(bin -> snapshot.nodeInfo(bins.name(bin)))
                .toList();
        return new Packed(
                nodes,
                podsByNode,
                placements,
                snapshot.objects().dra(),
                placedByClass,
                problem.lowerBound(placedByClass),
                left);
    }

    /** Asks what one more node would say. If it would take the pod, a limit or the budget is the cause. */
    private void explain(int podClass, Leftovers left) {
        List<PodInfo> pods = problem.classes()
                .get(podClass)
                .withoutFirst(placedByClass[podClass])
                .pods();
        List<Refusal> answers = templates.stream()
                .map(template -> snapshot.tryOut(() -> Refusal.on(
                        template.addTo(snapshot, problem.runner(), problem.nodeName(nodes())),
                        problem.runner().startCycle(snapshot, pods.get(0)))))
                .toList();
        Optional<Verdict> doubt = cursors.get(podClass).doubt().or(problem.budget()::exhaustion);
        if (doubt.isPresent()) {
            left.add(pods, new Refusal(doubt.get(), List.of()), Unplaced.Cause.CONSTRAINTS);
        } else if (answers.stream().noneMatch(answer -> answer.verdict().fits())) {
            left.add(
                    pods,
                    Refusal.mostTelling(answers, problem.runner().filtersFor(pods.get(0))),
                    Unplaced.Cause.CONSTRAINTS);
        } else if (problem.limitAt(nodes()).isPresent()) {
            left.add(Refusal.byLimit(
                    pods,
                    problem.limitAt(nodes()).get(),
                    "one more node would take it, but the limit allows "
                            + (nodes() == 0 ? "none" : "only " + nodes())));
        } else {
            left.add(
                    pods,
                    new Refusal(
                            Verdict.notEvaluated(
                                    "passes the filters on a new node, but a plugin refuses it in Reserve"),
                            List.of()),
                    Unplaced.Cause.CONSTRAINTS);
        }
    }
}
