package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.timeline.Rollout;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Optional;
import java.util.Set;

/**
 * The rollouts of a run, as a part of an answer.
 *
 * @param isOwnRun whether the run played them alone, so that the nodes which it added are theirs
 */
public record RolloutReport(Simulation run, boolean isOwnRun) {
    Tree fields() {
        return new Tree()
                .putIf(!run.rollouts().isEmpty(), "rollouts", run.rollouts().map(RolloutReport::fields))
                .putIf(isOwnRun, "rolloutNodes", run.nodesAdded())
                .putIf(
                        isOwnRun,
                        "rolloutScaleUps",
                        grownGroups()
                                .map(group -> new Tree().put("group", group).put("nodes", addedTo(group))));
    }

    private static Tree fields(Rollout rollout) {
        return new Tree()
                .put("workload", rollout.workload())
                .put("strategy", rollout.strategy())
                .put("finishes", rollout.finishes())
                .put("updated", rollout.updated())
                .put("outdated", rollout.outdated())
                .put("waiting", rollout.waiting());
    }

    void addTo(Document document) {
        failure().ifPresent(why -> document.caveat("But " + why + "."));
        if (isOwnRun && run.nodesAdded() > 0) {
            document.caveat("Getting through the rollouts takes " + Phrases.count(run.nodesAdded(), "new node")
                    + ", whether or not needed afterwards: "
                    + grownGroups()
                            .map(group -> addedTo(group) + " of " + group)
                            .mkString(", ") + ".");
        }
        Table table = new Table("Workload", "Strategy", "Finishes", "Updated", "Old", "Waiting");
        run.rollouts()
                .forEach(rollout -> table.row(
                        rollout.workload(),
                        rollout.strategy(),
                        rollout.finishes() ? "yes" : "no",
                        rollout.updated(),
                        rollout.outdated(),
                        rollout.waiting().size()));
        document.section(
                "Rollouts",
                table,
                Block.items(stuck().map(rollout -> new Block.Item("Stuck", rollout.workload(), why(rollout)))));
    }

    private Vector<String> why(Rollout rollout) {
        Set<ObjectKey> waiting = rollout.waiting().map(PodInfo::key).toJavaSet();
        Vector<String> reasons = rollout.refused()
                .map(RefusedPods::reason)
                .appendAll(run.unplaced()
                        .filter(entry -> entry.pods().exists(pod -> waiting.contains(pod.key())))
                        .flatMap(PodBlocks::why))
                .appendAll(run.notEvaluated()
                        .filter(entry -> waiting.contains(entry.pod().key()))
                        .map(NotEvaluated::reason))
                .orElse(() -> run.pods()
                        .filter(pod -> waiting.contains(pod.pod().key()))
                        .flatMap(pod -> pod.lastRejection().stream().toList()))
                .distinct();
        if (!reasons.isEmpty()) {
            return reasons;
        }
        return Vector.of(
                waiting.isEmpty() ? "it waits for pods that are not ready" : "its new pods have not been given a node");
    }

    /** Why a gate fails, if it does. */
    Optional<String> failure() {
        Vector<Rollout> stuck = stuck();
        return stuck.isEmpty()
                ? Optional.empty()
                : Optional.of("the rollout of "
                        + Phrases.some(stuck.map(Rollout::workload).toJavaStream()) + " does not finish");
    }

    private Vector<Rollout> stuck() {
        return run.rollouts().filter(rollout -> !rollout.finishes());
    }

    private Vector<String> grownGroups() {
        return run.groups().filter(group -> addedTo(group) > 0);
    }

    private int addedTo(String group) {
        return run.usageOf(Optional.of(group)).added();
    }
}
