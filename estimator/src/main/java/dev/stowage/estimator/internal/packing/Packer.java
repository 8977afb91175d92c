package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.internal.FreeRoom;
import dev.stowage.estimator.internal.offerings.Limits;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Places pods on existing nodes and on new ones. Every question that places pods drives one of these: it decides the
 * order, and the packer does the rest.
 *
 * <ul>
 *   <li>Every pod that it places has passed the filters, and is in the snapshot.
 *   <li>Every node that it adds is within the limits, and has a pod: an empty one would lower the minimum of a spread.
 *   <li>When it finds no node for a pod, none of its nodes takes that pod now.
 *   <li>A {@link Trial} rolls it back together with the snapshot.
 *   <li>Pods come singly, or in classes that are known by their numbers. While classes are being placed, nobody else
 *       may take pods off the snapshot; between single pods, anybody may.
 * </ul>
 */
public final class Packer {
    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final StepBudget budget;
    private final List<PodClass> classes;
    private final IntFunction<long[]> demands;
    private final OpenNodes existing;
    private final NewNodes newNodes;
    private final Cycles cycles;
    private final Placements placements;

    // A cursor holds only while pods and nodes are added, so any other change discards them all.
    private final @Nullable Cursor[] onExisting;
    private final @Nullable Cursor[] onNew;
    private @Nullable Cursor ofCopies;

    private int openTrials;

    private Packer(
            ClusterSnapshot snapshot,
            SchedulerPluginRunner runner,
            StepBudget budget,
            List<PodClass> classes,
            IntFunction<long[]> demands,
            List<NodeInfo> nodes,
            NewNodes newNodes) {
        this.snapshot = snapshot;
        this.runner = runner;
        this.budget = budget;
        this.classes = classes;
        this.demands = demands;
        this.newNodes = newNodes;
        existing = new OpenNodes(snapshot, nodes);
        cycles = new Cycles(snapshot, runner, classes.size());
        placements = new Placements(classes);
        onExisting = new Cursor[classes.size()];
        onNew = new Cursor[classes.size()];
    }

    /** For single pods on these nodes, in this order of preference. It has no budget, and adds no node. */
    public static Packer onExistingNodes(ClusterSnapshot snapshot, SchedulerPluginRunner runner, List<NodeInfo> nodes) {
        return onExistingNodes(snapshot, runner, nodes, List.of(), new StepBudget(Long.MAX_VALUE));
    }

    /** For these classes too. */
    public static Packer onExistingNodes(
            ClusterSnapshot snapshot,
            SchedulerPluginRunner runner,
            List<NodeInfo> nodes,
            List<PodClass> classes,
            StepBudget budget) {
        return new Packer(
                snapshot, runner, budget, classes, unused -> new long[0], nodes, new NewNodes(Limits.NONE, 0));
    }

    /** For the problem's classes, on new nodes and on those existing ones that may yet take a pod. */
    public static Packer of(PackingProblem problem) {
        return new Packer(
                problem.snapshot(),
                problem.runner(),
                new StepBudget(problem.settings().stepBudget()),
                problem.classes(),
                problem.dimensions()::demandOf,
                problem.backlog().curableNodes(),
                new NewNodes(problem.limits(), problem.dimensions().width()));
    }

    /** Lets an existing node take pods, after those that are open already. If it was open before, it keeps its turn, and its room is read again. */
    public void open(String node) {
        existing.open(node);
        discardCursors();
    }

    /** Lets an existing node take the single pods that no other takes. */
    public void openAsLastResort(String node) {
        existing.openAsLastResort(node);
    }

    /** Keeps pods off an existing node. It must be closed before it leaves the snapshot, and opened again after it has lost a pod. */
    public void close(String node) {
        existing.close(node);
    }

    /** Puts a single pod on an open node that takes it, and returns that node. */
    public Optional<String> place(PodInfo pod) {
        return place(pod, null);
    }

    /** The same for a pod whose volumes tie it to a zone. The zone only tells where to look first. */
    public Optional<String> place(PodInfo pod, @Nullable String zoneOfVolumes) {
        SchedulingCycle cycle = runner.startCycle(snapshot, pod);
        return cycle.preFilterVerdict().fits()
                ? existing.place(cycle, FreeRoom.neededBy(pod, runner), zoneOfVolumes)
                : Optional.empty();
    }

    /** Puts a single pod on this existing node, open or not, if it fits. */
    public Verdict placeOn(PodInfo pod, String node) {
        Verdict verdict = runner.schedulePod(snapshot, pod, node);
        if (verdict.fits()) {
            existing.take(node, FreeRoom.neededBy(pod, runner));
        }
        return verdict;
    }

    /** As {@link #place}, for one more of a series of pods that every filter judges alike. */
    public Optional<String> placeCopy(PodInfo pod) {
        ofCopies = ofCopies == null ? cursorOnExisting(pod) : ofCopies;
        OptionalInt bin = ofCopies.place(runner.startCycle(snapshot, pod));
        return bin.isPresent() ? Optional.of(existing.firstRank().name(bin.getAsInt())) : Optional.empty();
    }

    /** The error or "not evaluated" that a node gave for a copy, if any did. */
    public Optional<Verdict> doubtAboutCopies() {
        return ofCopies == null ? Optional.empty() : ofCopies.doubt();
    }

    /** How many pods of the class have no node yet. */
    public int waiting(int podClass) {
        return placements.waiting(podClass);
    }

    /** How many pods of all classes have a node. */
    public int placed() {
        return placements.total();
    }

    public NewNodes newNodes() {
        return newNodes;
    }

    public StepBudget budget() {
        return budget;
    }

    /** Places the class's next pod on the first existing node that takes it, and says whether it did. */
    public boolean placeOnExisting(int podClass) {
        OptionalInt bin = cursorOnExisting(podClass).place(cycle(podClass));
        if (bin.isPresent()) {
            placements.add(podClass, 1, existing.firstRank().name(bin.getAsInt()), Packed.Step.EXISTING);
        }
        return bin.isPresent();
    }

    /** Places the class's next pod on this existing node, if it fits there. */
    public Verdict placeOnExisting(int podClass, String node) {
        Verdict verdict = placeOn(placements.next(podClass), node);
        if (verdict.fits()) {
            placements.add(podClass, 1, node, Packed.Step.EXISTING);
        }
        return verdict;
    }

    /** Places the class's next pod on the first new node that takes it, and says whether it did. */
    public boolean placeOnNew(int podClass) {
        Cursor cursor = onNew[podClass];
        if (cursor == null) {
            cursor = new Cursor(snapshot, newNodes.bins(), demands.apply(podClass), budget);
            onNew[podClass] = cursor;
        }
        OptionalInt bin = cursor.place(cycle(podClass));
        if (bin.isPresent()) {
            placements.add(podClass, 1, newNodes.bins().name(bin.getAsInt()), bin.getAsInt());
        }
        return bin.isPresent();
    }

    /** Places the class's next pod on the new node at this position, if it fits there. */
    public Verdict placeOnNew(int podClass, int position) {
        return placeOnNew(podClass, position, budget);
    }

    private Verdict placeOnNew(int podClass, int position, StepBudget steps) {
        String name = newNodes.bins().name(position);
        Verdict verdict = steps.tryNode(cycle(podClass), snapshot.nodeInfo(name));
        if (verdict.fits()) {
            noteOnNew(podClass, 1, position);
        }
        return verdict;
    }

    /**
     * Directly after a pod has gone to a new node, adds as many more of its class as that node has room for, if the filters
     * can judge them together. It is only quicker than placing each.
     */
    public void topUp() {
        Packed.Run last = placements.last();
        int podClass = last.podClass();
        int position = last.position();
        if (position == Packed.Step.EXISTING) {
            return;
        }
        long[] demand = demands.apply(podClass);
        int most = Math.min(waiting(podClass), newNodes.kinds().get(position).perNode(podClass) - 1);
        int count = newNodes.bins().timesHeld(position, demand, most);
        if (count <= 0) {
            return;
        }
        List<PodInfo> replicas = placements.next(podClass, count);
        if (budget.tryReplicas(cycles.latest(podClass), replicas, last.node())) {
            noteOnNew(podClass, count, position);
        }
    }

    /** Adds a node for the class's next pod, if the limits allow it and the pod fits. */
    public Verdict addNodeFor(int podClass, NodeKind kind) {
        return addNodeFor(podClass, kind, budget);
    }

    private Verdict addNodeFor(int podClass, NodeKind kind, StepBudget steps) {
        Optional<String> limit = newNodes.limitOn(kind);
        if (limit.isPresent()) {
            return Verdict.rejected(limit.get()).lasting();
        }
        try (Fork fork = snapshot.fork()) {
            NodeInfo node = kind.offering().template().addTo(snapshot, runner, newNodes.nextName(kind));
            Verdict verdict = steps.tryNode(cycle(podClass), node);
            if (verdict.fits()) {
                fork.commit();
                noteOnNew(podClass, 1, newNodes.add(kind, node));
            }
            return verdict;
        }
    }

    /** Takes the further steps of a packing that began with this packer's steps so far. They cost no budget. */
    public void adopt(Packed packed) {
        StepBudget unlimited = new StepBudget(Long.MAX_VALUE);
        for (Packed.Step step : packed.steps().subList(placed(), packed.placed())) {
            Verdict verdict;
            if (step.position() == Packed.Step.EXISTING) {
                verdict = placeOnExisting(step.podClass(), step.node());
            } else if (step.position() < newNodes.size()) {
                verdict = placeOnNew(step.podClass(), step.position(), unlimited);
            } else {
                verdict = addNodeFor(step.podClass(), packed.kinds().get(step.position()), unlimited);
            }
            if (!verdict.fits()) {
                throw new IllegalStateException("a plugin or limiter gave two answers to one question, about "
                        + step.pod() + " on " + step.node());
            }
        }
    }

    /** The classes' pods and the new nodes as they are now. It outlives a rollback. */
    public Packed result() {
        List<NodeInfo> nodes = new ArrayList<>(newNodes.size());
        for (int position = 0; position < newNodes.size(); position++) {
            nodes.add(snapshot.nodeInfo(newNodes.bins().name(position)));
        }
        List<Optional<Verdict>> doubts = Arrays.stream(onNew)
                .map(cursor ->
                        Optional.ofNullable(cursor).flatMap(Cursor::doubt).or(budget::exhaustion))
                .toList();
        return new Packed(
                classes,
                placements.toList(),
                List.copyOf(newNodes.kinds()),
                nodes,
                snapshot.objects().dra(),
                doubts);
    }

    /** What some further steps lead to. The packer and the snapshot are left as they were. */
    public Packed tryOut(Runnable further) {
        Trial trial = trial();
        try (trial) {
            further.run();
            return result();
        }
    }

    /** Starts a trial, in constant time. Use it in a try-with-resources statement; trials nest like forks. */
    public Trial trial() {
        return new Trial();
    }

    /** Closing it undoes all changes to the packer and the snapshot since it began, unless it was committed. */
    public final class Trial implements AutoCloseable {
        private final Fork fork = snapshot.fork();
        private final List<Bins> bins = List.of(existing.firstRank(), existing.lastResort(), newNodes.bins());
        private final List<Bins.Mark> marks = bins.stream().map(Bins::mark).toList();
        private final int placedBefore = placed();
        private boolean open = true;

        private Trial() {
            openTrials++;
        }

        /** Keeps the changes. A trial around this one can still undo them. */
        public void commit() {
            fork.commit();
            end();
        }

        @Override
        public void close() {
            if (open) {
                fork.revert();
                for (int i = 0; i < bins.size(); i++) {
                    bins.get(i).rollBack(marks.get(i));
                }
                newNodes.dropThoseWithoutBins();
                placements.rollBack(placedBefore);
                discardCursors();
                end();
            }
        }

        private void end() {
            open = false;
            if (--openTrials == 0) {
                bins.forEach(Bins::forgetMarks);
            }
        }
    }

    Cursor cursorOnExisting(int podClass) {
        Cursor cursor = onExisting[podClass];
        if (cursor == null) {
            cursor = cursorOnExisting(classes.get(podClass).sample());
            onExisting[podClass] = cursor;
        }
        return cursor;
    }

    private Cursor cursorOnExisting(PodInfo pod) {
        return new Cursor(snapshot, existing.firstRank(), FreeRoom.neededBy(pod, runner), budget);
    }

    /** Notes that so many of the class's next pods went to the new node at this position. */
    private void noteOnNew(int podClass, int count, int position) {
        newNodes.bins().take(position, demands.apply(podClass), count);
        placements.add(podClass, count, newNodes.bins().name(position), position);
    }

    private void discardCursors() {
        Arrays.fill(onExisting, null);
        Arrays.fill(onNew, null);
        ofCopies = null;
    }

    private SchedulingCycle cycle(int podClass) {
        return cycles.start(podClass, placements.next(podClass));
    }
}
