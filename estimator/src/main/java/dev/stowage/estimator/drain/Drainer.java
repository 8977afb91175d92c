package dev.stowage.estimator.drain;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.changes.NodeSelection;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Says which nodes can go. Immutable, and safe for several threads.
 *
 * <ul>
 *   <li>A node follows the rules of whoever runs it: Karpenter's, or else the Cluster Autoscaler's. Disruption budgets
 *       follow the eviction API.
 *   <li>Its pods must all find a node by the scheduler's own choices, whether they return by name, in reverse or smallest
 *       first. With {@link Settings#assumePacked} it is enough that they can be packed.
 *   <li>Pending pods that fit are given their room first. A draining node stays in the cluster, tainted, while its pods move.
 * </ul>
 */
public final class Drainer {
    /** Pods that block a drain unless they are allowed. Each stands for one of the autoscaler's {@code --skip-nodes-with} flags. */
    public enum Evictable {
        SYSTEM_PODS,
        LOCAL_STORAGE,
        CUSTOM_CONTROLLER_PODS
    }

    private final Settings settings;

    /** With the default settings. */
    public Drainer() {
        this(Settings.defaults());
    }

    public Drainer(SchedulerPluginRunner runner) {
        this(Settings.defaults().withRunner(runner));
    }

    public Drainer(Settings settings) {
        this.settings = settings;
    }

    /** See {@link Settings#allowing}. */
    public Drainer allowing(Evictable pods) {
        return new Drainer(settings.allowing(pods));
    }

    /** See {@link Settings#withMinReplicaCount}. */
    public Drainer withMinReplicaCount(int replicas) {
        return new Drainer(settings.withMinReplicaCount(replicas));
    }

    /** See {@link Settings#withExpendablePodsPriorityCutoff}. */
    public Drainer withExpendablePodsPriorityCutoff(int priority) {
        return new Drainer(settings.withExpendablePodsPriorityCutoff(priority));
    }

    /** See {@link Settings#withUtilisationThreshold}. */
    public Drainer withUtilisationThreshold(double share) {
        return new Drainer(settings.withUtilisationThreshold(share));
    }

    /** Every node alone, while all others stay. */
    public Drain each(Cluster cluster) {
        return each(cluster, node -> true);
    }

    /** Each of some nodes alone, while all others stay. */
    public Drain each(Cluster cluster, Predicate<NodeInfo> which) {
        return new Draining(cluster, settings, List.of()).each(which);
    }

    /**
     * These nodes at once: none takes another's pods, and they share the disruption budgets.
     *
     * @throws InputException if the cluster has no node of one of the names
     */
    public Drain together(Cluster cluster, Collection<String> names) {
        SortedSet<String> leaving = new TreeSet<>(names);
        NodeSelection.requireKnown(leaving, cluster);
        return new Draining(cluster, settings, leaving).together(leaving);
    }

    /** A set of nodes that can go together, within the groups' {@code minSize} and sparing those with scale-down disabled. */
    public Drain consolidate(Cluster cluster, NodeGroups groups) {
        return consolidate(cluster, groups, node -> true);
    }

    /** As {@link #consolidate(Cluster, NodeGroups)}, among some candidates. The other nodes take pods, and are not in the answer. */
    public Drain consolidate(Cluster cluster, NodeGroups groups, Predicate<NodeInfo> candidates) {
        Draining draining = new Draining(cluster, settings, List.of());
        return new Consolidation(draining, groups, settings.at(cluster)).among(candidates);
    }
}
