package dev.stowage.estimator.internal.waves;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.waves.Rollout.Need;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Seeks the cheapest few waves after which no trial has a pod that a further node would help.
 *
 * <p>The scheduler spreads pods over whatever room it sees, and so strands large ones. With less room than pods it has
 * no such choice, and fills each node to the brim. So every wave but the last is only a part of a packing of what is
 * still pending, and only the last gets spare nodes.
 *
 * <ul>
 *   <li>The search is depth first, and its first path always ends in a plan.
 *   <li>Other paths, and then dropping nodes that prove needless, each get a fixed {@link Effort}.
 * </ul>
 */
public final class WaveSearch {
    private static final int MOST_WAVES = 4;
    private static final long EFFORT_FOR_OTHER_PATHS = 5_000;
    private static final long EFFORT_FOR_DROPPING = 2_000;

    /** How often the last wave is enlarged before further waves take the rest. */
    private static final int MOST_ENLARGEMENTS = 12;

    /** New nodes for a trial's stranded pods, and how many of those the packing leaves without a node. */
    public record Packing(Vector<NewNode> nodes, int podsLeft) {}

    private final Effort effort;
    private final Rollout perfect;
    private @Nullable Rollout best;

    private WaveSearch(Effort effort, Rollout perfect) {
        this.effort = effort;
        this.perfect = perfect;
    }

    /**
     * Plays the pods on the cluster, and adds nodes for those that are stranded.
     *
     * @param expectedNodes about how many nodes will be added
     * @param packer gives no nodes if none would help; it counts those in the trial's cluster against the limits
     */
    public static Rollout run(
            SchedulerRun scheduler,
            SchedulerPluginRunner runner,
            FrozenSnapshot cluster,
            List<PodInfo> pods,
            int expectedNodes,
            Function<Trial, Packing> packer) {
        Effort effort = new Effort();
        int nodes = cluster.nodes().size() + expectedNodes;
        Rollout start = new Rollout(Trials.of(scheduler, runner, cluster, pods, nodes), packer, effort);
        WaveSearch search = new WaveSearch(effort, start.then(start.firstPacking()));
        search.complete(start);
        return numberedInOrder(search.withoutNeedlessNodes(requireNonNull(search.best)), cluster);
    }

    /** The same nodes, with each group's names counting up through the waves. A name makes no difference to a trial. */
    private static Rollout numberedInOrder(Rollout found, FrozenSnapshot cluster) {
        Set<String> taken = cluster.nodes().stream().map(NodeInfo::name).collect(Collectors.toCollection(HashSet::new));
        Map<NodeGroup, Integer> numbers = new HashMap<>();
        Vector<Vector<NewNode>> waves = found.waves()
                .map(wave -> wave.map(node -> {
                    NodeGroup group = node.offering().group();
                    String name;
                    do {
                        name = group.newNodeName(numbers.merge(group, 1, Integer::sum));
                    } while (!taken.add(name));
                    return name.equals(node.name())
                            ? node
                            : new NewNode(
                                    node.offering().template().emptyNode(name),
                                    node.offering(),
                                    Vector.empty(),
                                    Vector.empty(),
                                    1);
                }));
        return waves.equals(found.waves()) ? found : waves.foldLeft(found.upTo(0), Rollout::then);
    }

    private void complete(Rollout start) {
        Need need = start.need().orElse(null);
        if (need == null) {
            offer(start);
            return;
        }
        Rollout atOnce = start.then(need.nodes());
        if (isDearerThanBest(atOnce)) {
            return;
        }
        if (atOnce.need().isEmpty()) {
            offer(atOnce);
            if (atOnce.shown().pending().size() <= need.packing().podsLeft()) {
                return;
            }
        }
        if (atOnce.waves().size() < MOST_WAVES) {
            Trial failed = atOnce.need().map(Need::trial).orElseGet(atOnce::shown);
            for (Vector<NewNode> early : EarlyNodes.of(need.nodes(), failed)) {
                complete(early.size() == need.nodes().size() ? atOnce : start.then(early));
                if (effort.steps() > EFFORT_FOR_OTHER_PATHS || isAsCheapAsAPacking()) {
                    break;
                }
            }
        }
        enlarge(start, atOnce);
        if (best == null) {
            offer(toppedUp(start));
        }
    }

    /** Adds nodes to the last wave until it holds, unless that takes too long or costs too much. */
    private void enlarge(Rollout start, Rollout atOnce) {
        Rollout last = atOnce;
        for (int step = 0; step <= MOST_ENLARGEMENTS && !isDearerThanBest(last); step++) {
            Optional<Need> need = last.need();
            if (need.isEmpty()) {
                offer(last);
                return;
            }
            last = start.then(last.waves().last().appendAll(need.get().nodes()));
        }
    }

    /** A wave for each need in turn. It ends, since it stops at a wave on which the trial in need binds nothing. */
    private static Rollout toppedUp(Rollout start) {
        Rollout rollout = start;
        while (rollout.need().isPresent()) {
            Need need = rollout.need().get();
            if (need.trial().after(need.nodes()).bound().size()
                    == need.trial().bound().size()) {
                break;
            }
            rollout = rollout.then(need.nodes());
        }
        return rollout;
    }

    /** Binding more pods comes first, then costing less, then having fewer waves. */
    private void offer(Rollout found) {
        int order = best == null
                ? -1
                : Comparator.comparingInt((Rollout one) -> one.shown().pending().size())
                        .thenComparing(Rollout::compareCost)
                        .thenComparingInt(one -> one.waves().size())
                        .compare(found, best);
        best = order < 0 ? found : best;
    }

    private boolean isDearerThanBest(Rollout rollout) {
        return best != null && rollout.compareCost(best) > 0;
    }

    private boolean isAsCheapAsAPacking() {
        return best != null
                && best.compareCost(perfect) <= 0
                && best.shown().pending().size()
                        <= best.upTo(0)
                                .need()
                                .map(need -> need.packing().podsLeft())
                                .orElse(0);
    }

    /** A node that was added for one trial's sake may be needless once later ones have come for the others. */
    private Rollout withoutNeedlessNodes(Rollout found) {
        long limit = effort.steps() + EFFORT_FOR_DROPPING;
        Rollout kept = found;
        for (int index = found.waves().size() - 1; index >= 0; index--) {
            Set<Offering> needed = new HashSet<>();
            for (NewNode node : found.waves().get(index).reverse()) {
                if (effort.steps() > limit || kept.compareCost(perfect) <= 0) {
                    return kept;
                }
                if (!needed.contains(node.offering())) {
                    Rollout fewer = kept.replacing(
                            index,
                            kept.waves().get(index).reject(other -> other.name().equals(node.name())));
                    if (fewer.bindsAsManyAs(kept)) {
                        kept = fewer;
                    } else {
                        needed.add(node.offering());
                    }
                }
            }
        }
        return kept;
    }
}
