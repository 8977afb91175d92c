package dev.stowage.estimator.changes;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.input.Cluster;

/**
 * Tells what some changes add, by planning for a cluster without them and with them. Immutable, and safe for several threads.
 *
 * <pre>{@code
 * Cluster changed = Cluster.read(List.of(dump, manifests));
 * Diff diff = new Differ(Settings.defaults()).diff(changed.withoutChanges(), changed);
 * }</pre>
 */
public final class Differ {
    private final Planner planner;
    private final SchedulerPluginRunner runner;

    /** Both plans are made with these settings. */
    public Differ(Settings settings) {
        planner = new Planner(settings);
        runner = settings.runner();
    }

    /** With the groups that each cluster declares, or that its nodes form. */
    public Diff diff(Cluster before, Cluster after) {
        return diff(before, NodeGroups.of(before), after, NodeGroups.of(after));
    }

    public Diff diff(Cluster before, NodeGroups groupsBefore, Cluster after, NodeGroups groupsAfter) {
        return new Diff(
                before,
                planner.plan(before, groupsBefore),
                after,
                planner.plan(ReplacedPods.inOldPlaces(after, before, runner), groupsAfter));
    }
}
