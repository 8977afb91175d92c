package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.loop.PodScheduler;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Moves evicted pods on one snapshot as kube-scheduler would, in one {@link Play}. No pod preempts: that would only strand
 * another. Get it from {@link Rehearsal#start}.
 */
public final class ScheduledMoves {
    /** An order in which pods return, and a seed for ties and shuffles. */
    public record Play(ReturnOrder order, int seed) {}

    /** The pods times the nodes beyond which the scheduler chooses among the {@link EmptiestNodes}. */
    private static final long MOST_CHECKS = 2_000_000;

    private final ClusterSnapshot snapshot;
    private final SchedulerConfiguration configuration;
    private final SchedulerRun run;
    private final EvictionRules rules;
    private final Play play;
    private final Optional<EmptiestNodes> emptiest;

    ScheduledMoves(
            ClusterSnapshot snapshot,
            SchedulerConfiguration configuration,
            Siblings siblings,
            EvictionRules rules,
            Play play,
            int pods) {
        this.snapshot = snapshot;
        this.configuration = configuration;
        this.rules = rules;
        this.play = play;
        run = new SchedulerRun(configuration, siblings);
        emptiest = (long) pods * snapshot.nodeCount() > MOST_CHECKS
                ? Optional.of(
                        new EmptiestNodes(snapshot, configuration.runner(), new PodScheduler(configuration, siblings)))
                : Optional.empty();
    }

    /** Must be told of each node that is added to the snapshot, or uncordoned. */
    public void opened(NodeInfo node) {
        emptiest.ifPresent(list -> list.opened(node));
    }

    /** Drains the node if all its pods find another, and otherwise changes nothing. */
    Moves drain(String name) {
        try (Fork fork = snapshot.fork()) {
            NodeInfo node = snapshot.nodeInfo(name);
            Moves moves = place(rules.evictAll(snapshot, name), node);
            if (moves.hold()) {
                fork.commit();
            }
            return moves;
        }
    }

    /** Evicts the pods of all the nodes before any returns. Nothing changes. */
    Moves drainAtOnce(List<String> names) {
        return snapshot.tryOut(() -> {
            List<PodInfo> pods = new ArrayList<>();
            names.forEach(name -> pods.addAll(rules.evictAll(snapshot, name)));
            return place(pods, snapshot.nodeInfo(names.get(0)));
        });
    }

    /** Binds what it can of the pods that have left a node, and leaves them in the snapshot. */
    public Moves place(List<PodInfo> pods, NodeInfo left) {
        if (pods.isEmpty()) {
            return Moves.NONE;
        }
        List<Assignment> bound = new ArrayList<>();
        List<PodInfo> stranded = bind(pods, left, bound);
        return Objections.explain(snapshot, configuration.runner(), bound, stranded)
                .inOrder(play.order());
    }

    /** As {@link #place}, but it spares the search for reasons, and returns only the moves. */
    public List<Assignment> placeWithoutReasons(List<PodInfo> pods, NodeInfo left) {
        List<Assignment> bound = new ArrayList<>();
        bind(pods, left, bound);
        return bound;
    }

    /** Returns the pods that are stranded. */
    private List<PodInfo> bind(List<PodInfo> pods, NodeInfo left, List<Assignment> bound) {
        // The seed also says where the scheduler's search starts, which must differ from node to node.
        long seed = (long) play.seed() * left.name().hashCode();
        List<PodInfo> queue = play.order().queue(pods, left.spec().allocatable(), seed);
        return emptiest.map(list -> list.bind(queue, bound)).orElseGet(() -> bindAmongAll(queue, seed, bound));
    }

    private List<PodInfo> bindAmongAll(List<PodInfo> queue, long seed, List<Assignment> bound) {
        SchedulerRun.Settled settled = run.withSeed(seed).play(snapshot, queue, Cordon::isOpen);
        settled.bound().forEach(one -> bound.add(new Assignment(one.pod(), one.node())));
        return settled.stranded().stream().map(SchedulerRun.Stranded::pod).toList();
    }
}
