package dev.stowage.estimator.upgrade;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.changes.NodeSelection;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.drain.Rehearsal;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Parallel;
import dev.stowage.snapshot.model.InputException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Says whether a rolling replacement of nodes finishes. Immutable, and safe for several threads.
 *
 * <ul>
 *   <li>Nodes go one after another, by name, as with {@code kubectl drain --ignore-daemonsets --delete-emptydir-data}. No
 *       autoscaler's rule applies.
 *   <li>Each is replaced from its group's template. With a surge of n, a replacement arrives n nodes ahead; with none, once
 *       its node is gone.
 *   <li>Disruption budgets let pods through in rounds. A pod that was ready is ready again once it has a node.
 *   <li>The scheduler's own choices place the pods, in each order that a drain is checked in. The answer is the worst.
 * </ul>
 *
 * <pre>{@code
 * Upgrade upgrade = new Upgrader().withMaxSurge(2).upgrade(cluster, NodeGroups.of(cluster), names);
 * }</pre>
 */
public final class Upgrader {
    private static final Comparator<Upgrade> WORST_LAST = Comparator.<Upgrade, Boolean>comparing(
                    upgrade -> !upgrade.finishes())
            .thenComparingInt(upgrade -> upgrade.leftPending().size());

    private final Settings settings;
    private final int maxSurge;

    /** With the default settings and one spare node. */
    public Upgrader() {
        this(Settings.defaults());
    }

    /** With one spare node. */
    public Upgrader(Settings settings) {
        this(settings, 1);
    }

    private Upgrader(Settings settings, int maxSurge) {
        this.settings = settings;
        this.maxSurge = maxSurge;
    }

    /** The most nodes that the cluster may have beyond today's while the upgrade runs. */
    public Upgrader withMaxSurge(int nodes) {
        if (nodes < 0) {
            throw new IllegalArgumentException("the surge must be zero or more, not " + nodes);
        }
        return new Upgrader(settings, nodes);
    }

    /**
     * Replaces these nodes.
     *
     * @throws InputException if the cluster has no node of one of the names
     */
    public Upgrade upgrade(Cluster cluster, NodeGroups groups, Collection<String> names) {
        List<String> order = names.stream().distinct().sorted().toList();
        NodeSelection.requireKnown(order, cluster);
        EvictionRules rules = new EvictionRules(cluster, settings);
        Rehearsal rehearsal = new Rehearsal(cluster, settings, rules);
        Replacements replacements = new Replacements(cluster, groups, order);
        AtomicLong replaced = new AtomicLong();
        long total = (long) rehearsal.plays().size() * order.size();
        Runnable afterEachNode = () -> settings.progress().report("Replacing nodes", replaced.incrementAndGet(), total);
        return Parallel.map(
                        rehearsal.plays(),
                        play -> new Upgrading(cluster, settings, rules, rehearsal, play, replacements)
                                .replace(maxSurge, afterEachNode))
                .stream()
                .max(WORST_LAST)
                .orElseThrow();
    }
}
