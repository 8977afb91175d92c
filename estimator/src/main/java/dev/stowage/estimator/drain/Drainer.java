package dev.stowage.estimator.drain;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.changes.NodeSelection;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Simulates drains, with the Cluster Autoscaler's rules for pods that block and the eviction API's for disruption
 * budgets. A draining node stays in the cluster, tainted, while its pods move. Pending pods that fit are given their
 * room first. Immutable, and safe for several threads.
 */
public final class Drainer {
    /** Pods that block a drain unless they are allowed. Each stands for one of the autoscaler's {@code --skip-nodes-with} flags. */
    public enum Evictable {
        SYSTEM_PODS,
        LOCAL_STORAGE,
        CUSTOM_CONTROLLER_PODS
    }

    private final Settings settings;
    private final Vector<PodInfo> disrupted;

    /** With the default settings. */
    public Drainer() {
        this(Settings.defaults());
    }

    public Drainer(SchedulerPluginRunner runner) {
        this(Settings.defaults().withRunner(runner));
    }

    public Drainer(Settings settings) {
        this(settings, Vector.empty());
    }

    private Drainer(Settings settings, Vector<PodInfo> disrupted) {
        this.settings = settings;
        this.disrupted = disrupted;
    }

    /** See {@link Settings#allowing}. */
    public Drainer allowing(Evictable pods) {
        return new Drainer(settings.allowing(pods), disrupted);
    }

    /** See {@link Settings#withMinReplicaCount}. */
    public Drainer withMinReplicaCount(int replicas) {
        return new Drainer(settings.withMinReplicaCount(replicas), disrupted);
    }

    /** See {@link Settings#withExpendablePodsPriorityCutoff}. */
    public Drainer withExpendablePodsPriorityCutoff(int priority) {
        return new Drainer(settings.withExpendablePodsPriorityCutoff(priority), disrupted);
    }

    /** See {@link Settings#withUtilisationThreshold}. */
    public Drainer withUtilisationThreshold(double share) {
        return new Drainer(settings.withUtilisationThreshold(share), disrupted);
    }

    /** Counts these pods against their budgets from the start: they have gone since the budgets' status was written. */
    public Drainer afterDisrupting(Seq<PodInfo> pods) {
        return new Drainer(settings, disrupted.appendAll(pods));
    }

    /** Every node alone, while all others stay. */
    public Drain each(Cluster cluster) {
        return each(cluster, node -> true);
    }

    /** Each of some nodes alone, while all others stay. */
    public Drain each(Cluster cluster, Predicate<NodeInfo> which) {
        Draining draining = new Draining(cluster, settings, disrupted, List.of());
        List<NodeInfo> nodes = draining.nodes();
        Destinations destinations = draining.destinations(nodes, List.of());
        return draining.answer(nodes.stream()
                .filter(which)
                .map(node -> draining.rehearse(node, destinations))
                .toList());
    }

    /**
     * These nodes at once: none takes another's pods, and they share the disruption budgets.
     *
     * @throws InputException if the cluster has no node of one of the names
     */
    public Drain together(Cluster cluster, Collection<String> names) {
        SortedSet<String> leaving = new TreeSet<>(names);
        NodeSelection.requireKnown(leaving, cluster);
        Draining draining = new Draining(cluster, settings, disrupted, leaving);
        Map<Boolean, List<NodeInfo>> leaves =
                draining.nodes().stream().collect(Collectors.partitioningBy(node -> leaving.contains(node.name())));
        Destinations destinations = draining.destinations(requireNonNull(leaves.get(false)), List.of());
        return draining.answer(requireNonNull(leaves.get(true)).stream()
                .map(node -> draining.drain(node, destinations))
                .toList());
    }

    /** A set of nodes that can go together, within the groups' {@code minSize} and sparing those with scale-down disabled. */
    public Drain consolidate(Cluster cluster, NodeGroups groups) {
        return consolidate(cluster, groups, node -> true);
    }

    /** As {@link #consolidate(Cluster, NodeGroups)}, among some candidates. The other nodes take pods, and are not in the answer. */
    public Drain consolidate(Cluster cluster, NodeGroups groups, Predicate<NodeInfo> candidates) {
        Draining draining = new Draining(cluster, settings, disrupted, List.of());
        return draining.answer(new Consolidation(draining, groups, settings).among(candidates));
    }
}
