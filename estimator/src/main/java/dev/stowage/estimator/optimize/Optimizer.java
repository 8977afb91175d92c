package dev.stowage.estimator.optimize;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.optimize.SearchResult;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;

/**
 * Finds a cheaper cluster for the pods that run, and steps that lead there. It changes nothing. Immutable, and safe for
 * several threads.
 *
 * <pre>{@code
 * Optimization result = new Optimizer(Settings.defaults().withMaxMoves(100)).optimize(cluster);
 * result.steps().forEach(step -> System.out.println(step.removed() + " saves " + step.savingPerHour()));
 * }</pre>
 */
public final class Optimizer {
    private final Settings settings;

    public Optimizer() {
        this(Settings.defaults());
    }

    public Optimizer(Settings settings) {
        this.settings = settings;
    }

    /** With all the cluster's groups. */
    public Optimization optimize(Cluster cluster) {
        return optimize(cluster, NodeGroups.of(cluster));
    }

    /**
     * Removes and adds only nodes of these groups.
     *
     * @throws InputException if the settings name an instance type that no group could have
     */
    public Optimization optimize(Cluster cluster, NodeGroups groups) {
        return new Optimization(SearchResult.of(cluster, groups, settings.at(cluster)));
    }
}
