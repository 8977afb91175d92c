package dev.stowage.estimator.plan;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.FreeRoom;
import dev.stowage.estimator.internal.packing.Bins;
import dev.stowage.estimator.internal.packing.Cursor;
import dev.stowage.estimator.internal.packing.Cycles;
import dev.stowage.estimator.internal.packing.StepBudget;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.SpreadConstraint;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A plan in the making. Every pod in it has passed the filters, and every node the limits. It changes the market's
 * snapshot, so make it inside a fork.
 */
final class Draft {
    private final Market market;
    private final ClusterSnapshot snapshot;
    private final StepBudget budget;
    private final Allowance allowance;
    private final Bins bins = new Bins(FreeRoom.WIDTH);
    private final Bins existing = new Bins(FreeRoom.WIDTH);
    private final List<Offer> nodes = new ArrayList<>();
    private final List<Proposal.Step> steps = new ArrayList<>();
    private final List<long[]> demands;
    private final List<Cursor> cursors;
    private final Map<Integer, Cursor> cursorsOnExisting = new HashMap<>();
    private final Cycles cycles;
    private final int[] placed;

    Draft(Market market) {
        this.market = market;
        snapshot = market.snapshot();
        budget = new StepBudget(market.settings().stepBudget());
        allowance = new Allowance(market);
        placed = new int[market.classes().size()];
        cycles = new Cycles(snapshot, market.runner(), placed.length);
        demands = market.classes().stream()
                .map(alike -> FreeRoom.neededBy(alike.sample(), market.runner()))
                .toList();
        cursors = demands.stream()
                .map(demand -> new Cursor(snapshot, bins, demand, budget))
                .toList();
    }

    /** What the steps make of an empty draft. The snapshot is left as it was found. */
    static Proposal propose(Market market, Consumer<Draft> steps) {
        return market.snapshot().tryOut(() -> {
            Draft draft = new Draft(market);
            steps.accept(draft);
            return draft.finish();
        });
    }

    static Draft replaying(Market market, Proposal proposal) {
        Draft draft = new Draft(market);
        for (Proposal.Step step : proposal.steps()) {
            int podClass = step.podClass();
            boolean fits;
            if (step.position().isEmpty()) {
                fits = draft.tryNode(podClass, step.node()).fits();
                draft.record(podClass, step.node(), step.position());
            } else if (step.position().getAsInt() < draft.nodes()) {
                fits = draft.placeOn(podClass, step.position().getAsInt()).fits();
            } else {
                fits = draft.placeOnAnother(podClass, proposal.nodes().get(draft.nodes()))
                        .fits();
            }
            if (!fits) {
                throw new IllegalStateException("a plugin or limiter gave two answers to one question, about "
                        + market.classes().get(podClass) + " on " + step.node());
            }
        }
        return draft;
    }

    /** How many pods of the class have no node yet. */
    int waiting(int podClass) {
        return market.classes().get(podClass).size() - placed[podClass];
    }

    /** The pods that have no node yet. At least one must be waiting. */
    PodClass rest(int podClass) {
        return market.classes().get(podClass).withoutFirst(placed[podClass]);
    }

    int placed() {
        return steps.size();
    }

    int nodes() {
        return nodes.size();
    }

    long cost() {
        return nodes.stream().mapToLong(offer -> offer.cost).sum();
    }

    Allowance allowance() {
        return allowance;
    }

    /** Places the class's next pod on a node that is paid for already, and says whether it did. */
    boolean placeForFree(int podClass) {
        if (waiting(podClass) == 0) {
            return false;
        }
        OptionalInt bin = cursors.get(podClass).place(cycle(podClass));
        bin.ifPresent(position -> record(podClass, bins.name(position), bin));
        return bin.isPresent() || placeOnExisting(podClass);
    }

    /** The existing nodes have refused every class, but pods on new nodes can cure a spread or an affinity. */
    boolean placeOnExisting(int podClass) {
        PodRules rules = market.classes().get(podClass).sample().shape().podRules();
        if (waiting(podClass) == 0
                || steps.isEmpty()
                || (rules.affinity().isEmpty() && rules.spread().stream().noneMatch(SpreadConstraint::required))) {
            return false;
        }
        if (cursorsOnExisting.isEmpty()) {
            market.existing().forEach(node -> existing.add(node.name(), FreeRoom.on(node)));
        }
        OptionalInt bin = cursorsOnExisting
                .computeIfAbsent(podClass, unused -> new Cursor(snapshot, existing, demands.get(podClass), budget))
                .place(cycle(podClass));
        bin.ifPresent(found -> record(podClass, existing.name(found), OptionalInt.empty()));
        return bin.isPresent();
    }

    /** Places the class's next pod on the new node at this position, if it fits there. */
    Verdict placeOn(int podClass, int position) {
        Verdict verdict = tryNode(podClass, bins.name(position));
        if (verdict.fits()) {
            bins.take(position, demands.get(podClass));
            record(podClass, bins.name(position), OptionalInt.of(position));
        }
        return verdict;
    }

    /** Adds a node for the class's next pod, if the limits allow it and the pod fits. No node stays empty, as it would lower the minimum of every spread. */
    Verdict placeOnAnother(int podClass, Offer offer) {
        Optional<String> limit = allowance.limitOn(offer.group);
        if (limit.isPresent()) {
            return Verdict.rejected(limit.get()).lasting();
        }
        try (Fork fork = snapshot.fork()) {
            String name = addNode(offer).name();
            Verdict verdict = tryNode(podClass, name);
            if (verdict.fits()) {
                fork.commit();
                NodeInfo node = snapshot.nodeInfo(name);
                allowance.add(offer, node);
                nodes.add(offer);
                record(podClass, name, OptionalInt.of(bins.add(name, FreeRoom.on(node))));
            }
            return verdict;
        }
    }

    /** Puts the offer's next node in the snapshot, and not in the draft. */
    NodeInfo addNode(Offer offer) {
        return offer.template.addTo(snapshot, market.runner(), offer.nodeName(allowance.addedTo(offer.group)));
    }

    private Verdict tryNode(int podClass, String node) {
        return budget.tryNode(cycle(podClass), snapshot.nodeInfo(node));
    }

    private SchedulingCycle cycle(int podClass) {
        return cycles.start(podClass, market.classes().get(podClass).pods().get(placed[podClass]));
    }

    private void record(int podClass, String node, OptionalInt position) {
        steps.add(new Proposal.Step(podClass, node, position));
        placed[podClass]++;
    }

    private Proposal finish() {
        NavigableMap<Integer, Integer> byPriority = new TreeMap<>();
        for (int i = 0; i < placed.length; i++) {
            byPriority.merge(market.classes().get(i).sample().priority(), placed[i], Integer::sum);
        }
        return new Proposal(nodes, steps, byPriority);
    }

    Vector<Assignment> placements() {
        int[] next = new int[placed.length];
        List<Assignment> placements = new ArrayList<>();
        for (Proposal.Step step : steps) {
            placements.add(new Assignment(
                    market.classes().get(step.podClass()).pods().get(next[step.podClass()]++), step.node()));
        }
        return Vector.ofAll(placements);
    }

    Vector<NodeInfo> nodesOf(NodeGroup group) {
        return Vector.range(0, nodes())
                .filter(position ->
                        market.groups().get(nodes.get(position).group).equals(group))
                .map(position -> snapshot.nodeInfo(bins.name(position)));
    }
}
