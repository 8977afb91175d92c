package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;

/**
 * How far the replacement of one workload's pods had come when a run ended. Immutable.
 *
 * @param workload such as {@code Deployment shop/web}
 * @param strategy {@code RollingUpdate}, {@code Recreate} or {@code BlueGreen}
 * @param finishes whether every pod that the strategy replaces is gone, and every new one has a node
 * @param updated how many pods of the new template have a node
 * @param outdated how many of an earlier one are left, those below a partition among them
 * @param waiting its pods that have no node
 * @param refused its pods that a quota or LimitRange keeps from being created
 */
public record Rollout(
        String workload,
        String strategy,
        boolean finishes,
        int updated,
        int outdated,
        Vector<PodInfo> waiting,
        Vector<RefusedPods> refused) {}
