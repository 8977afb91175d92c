package dev.stowage.estimator.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.internal.drain.Rehearsal;
import dev.stowage.estimator.internal.packing.ExistingNodes;
import dev.stowage.estimator.internal.packing.StepBudget;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;

/** The room that pending pods are given before any node is drained, and the pods that get none. */
record PendingRoom(Vector<Assignment> placed, Vector<PodInfo> left, Vector<NotEvaluated> doubts) {
    /** Changes the snapshot. After the scheduler, the packer can only add the pods that wait for their victims to end. */
    static PendingRoom give(List<PodInfo> pending, ClusterSnapshot snapshot, Settings settings, Rehearsal rehearsal) {
        List<Assignment> placed = new ArrayList<>();
        List<PodInfo> rest = pending;
        if (!settings.assumesPacked() && !pending.isEmpty()) {
            SchedulerRun.Settled settled = rehearsal.bindPending(snapshot, pending);
            settled.bound().forEach(bound -> placed.add(new Assignment(bound.pod(), bound.node())));
            rest = settled.stranded().stream().map(SchedulerRun.Stranded::pod).toList();
        }
        List<PodInfo> left = new ArrayList<>();
        List<NotEvaluated> doubts = new ArrayList<>();
        if (!rest.isEmpty()) {
            ExistingNodes.Outcome packed = ExistingNodes.fill(
                    snapshot,
                    PodClass.of(rest, List.of(), snapshot, settings.runner()),
                    settings.runner(),
                    new StepBudget(Long.MAX_VALUE));
            placed.addAll(packed.placed());
            for (ExistingNodes.Leftover leftover : packed.left()) {
                for (PodInfo pod : leftover.pods().pods()) {
                    leftover.doubt()
                            .ifPresentOrElse(doubt -> doubts.add(NotEvaluated.of(pod, doubt)), () -> left.add(pod));
                }
            }
        }
        return new PendingRoom(Vector.ofAll(placed), Vector.ofAll(left).sortBy(PodInfo::key), Vector.ofAll(doubts));
    }
}
