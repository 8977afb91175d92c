package dev.stowage.simulator.loop;

import static java.util.stream.Collectors.toCollection;

import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Plays kube-scheduler's own choices for some pods until it has nothing more to try. It is a {@link SchedulerLoop}
 * without time or events, so it costs nothing to start and can run inside a fork.
 *
 * <ul>
 *   <li>Pods are tried in the order given. Those that fail are tried again, in that order, as long as others are bound.
 *   <li>The same snapshot, pods and seed give the same result, whatever was played before.
 *   <li>Immutable, and safe for several threads, each with a snapshot of its own.
 * </ul>
 */
public final class SchedulerRun {
    /** The order of the scheduler's queue: by priority, then by age. Pods that do not exist yet come last, by name. */
    public static final Comparator<PodInfo> QUEUE_ORDER = Victims.MOST_IMPORTANT_FIRST;

    /** A pod with its node, and the pods that it preempted there. */
    public record Bound(PodInfo pod, String node, List<PodInfo> victims) {}

    /**
     * A pod that stays pending, and what its last attempt came to. Of the nodes that are plainly full, or have refused a pod
     * like it for good, only one was asked.
     */
    public record Stranded(PodInfo pod, Placement placement) {}

    /** The pods that were bound, in that order, and the others. Victims' replacements are among both. */
    public record Settled(List<Bound> bound, List<Stranded> stranded) {}

    record Evictions(List<DisruptionBudget> budgets, Function<PodInfo, Optional<PodInfo>> replacement) {}

    private final SchedulerConfiguration configuration;
    private final Function<PodInfo, Selector> siblings;
    private final long seed;
    private final @Nullable Evictions evictions;

    /**
     * A run in which nobody preempts, and the first of equally good nodes wins.
     *
     * @param siblings what a pod is spread by when it has no constraints of its own; see {@link Siblings}
     */
    public SchedulerRun(SchedulerConfiguration configuration, Function<PodInfo, Selector> siblings) {
        this(configuration, siblings, 0, null);
    }

    private SchedulerRun(
            SchedulerConfiguration configuration,
            Function<PodInfo, Selector> siblings,
            long seed,
            @Nullable Evictions evictions) {
        this.configuration = configuration;
        this.siblings = siblings;
        this.seed = seed;
        this.evictions = evictions;
    }

    /** Breaks ties at random from this seed, as the real scheduler does. With 0 the first node wins. */
    public SchedulerRun withSeed(long chosen) {
        return new SchedulerRun(configuration, siblings, chosen, evictions);
    }

    /**
     * Lets a pod that fits nowhere preempt. Its victims leave at once.
     *
     * @param replacement the pod that a controller creates for a victim, if any; it joins the end of the queue
     */
    public SchedulerRun withPreemption(
            List<DisruptionBudget> budgets, Function<PodInfo, Optional<PodInfo>> replacement) {
        return new SchedulerRun(configuration, siblings, seed, new Evictions(List.copyOf(budgets), replacement));
    }

    /** Binds pods that are on no node, and leaves them in the snapshot. */
    public Settled play(ClusterSnapshot snapshot, List<PodInfo> pods) {
        return play(snapshot, pods, node -> true);
    }

    /** The same, as if the nodes that fail a test were cordoned. The test must not depend on a node's pods. */
    public Settled play(ClusterSnapshot snapshot, List<PodInfo> pods, Predicate<NodeInfo> candidates) {
        return attempts(snapshot, snapshot::listNodeInfos, candidates).untilSettled(pods);
    }

    /** The same on these nodes alone, which spares a look at the others. */
    public Settled playAmong(ClusterSnapshot snapshot, List<PodInfo> pods, List<String> nodes) {
        Set<String> names = Set.copyOf(nodes);
        return attempts(
                        snapshot,
                        () -> nodes.stream().map(snapshot::nodeInfo).collect(toCollection(ArrayList::new)),
                        node -> names.contains(node.name()))
                .untilSettled(pods);
    }

    private Attempts attempts(
            ClusterSnapshot snapshot, Supplier<List<NodeInfo>> listing, Predicate<NodeInfo> candidates) {
        PodScheduler scheduler = new PodScheduler(configuration, siblings, seed);
        return new Attempts(snapshot, listing, candidates, configuration, scheduler, evictions);
    }
}
