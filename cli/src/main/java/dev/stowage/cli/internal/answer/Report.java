package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Optional;

/**
 * An answer with all that every answer has: what it assumes, what is not evaluated, the nodes lost and the warnings. Whatever
 * makes an answer incomplete is on its first line, and fails the gate.
 */
public record Report(Answer answer, Cluster cluster, Optional<NodeLoss> loss, Optional<RolloutReport> rollouts) {
    public Tree tree() {
        Tree tree = new Tree()
                .put("apiVersion", "stowage.dev/v1")
                .put("kind", answer.kind())
                .put("kubernetesVersion", cluster.version().toString());
        loss.ifPresent(lost -> tree.putAll(new LossReport(lost, answer).fields()));
        Seq<Tree> forOneGroup = answer.notEvaluatedByGroup()
                .toVector()
                .flatMap(group -> group._2.map(entry -> notEvaluated(entry).put("group", group._1)));
        tree.putAll(answer.fields());
        rollouts.ifPresent(report -> tree.putAll(report.fields()));
        return tree.put(
                        "notEvaluated",
                        answer.notEvaluated().map(Report::notEvaluated).appendAll(forOneGroup))
                .put(
                        "objectsNotEvaluated",
                        objects()
                                .map(entry ->
                                        new Tree().put("object", entry.object()).put("reason", entry.reason())))
                .put(
                        "refused",
                        refused()
                                .map(entry ->
                                        new Tree().put("pods", entry.pods()).put("reason", entry.reason())))
                .putIf(!answer.assumptions().isEmpty(), "assumptions", answer.assumptions())
                .put("warnings", answer.warnings())
                .put("skippedKinds", cluster.skippedKinds());
    }

    private static Tree notEvaluated(NotEvaluated entry) {
        return new Tree().put("pod", entry.pod()).put("reason", entry.reason());
    }

    public Document document() {
        Document document = answer.document();
        unknown().ifPresent(what -> document.caveat("This answer is incomplete: " + what + "."));
        refusal().ifPresent(what -> document.caveat(what + "."));
        if (!answer.assumptions().isEmpty()) {
            document.caveat("This assumes that " + answer.assumptions().mkString(", and that ") + ".");
        }
        loss.ifPresent(lost -> new LossReport(lost, answer).addTo(document));
        rollouts.ifPresent(report -> report.addTo(document));
        document.section(
                        "Refused, and so asking for no node",
                        Block.items(refused()
                                .map(entry -> new Block.Item(
                                        "Refused",
                                        Text.someWorkloads(Vector.ofAll(entry.pods())),
                                        Vector.of(entry.reason())))))
                .section(
                        "Not evaluated, and so in no figure",
                        Block.items(objects()
                                .map(entry -> new Block.Item(
                                        "NotEvaluated",
                                        entry.object(),
                                        Vector.of(
                                                entry.reason(),
                                                "to go on without it: --ignore-kind " + entry.kind())))),
                        PodBlocks.notEvaluated(answer.notEvaluated()));
        answer.notEvaluatedByGroup()
                .forEach((group, entries) ->
                        document.section("Not evaluated for " + group, PodBlocks.notEvaluated(entries)));
        document.section("Warnings", Block.list(answer.warnings()));
        document.footnote("By the rules of Kubernetes " + cluster.version() + ".");
        if (!cluster.skippedKinds().isEmpty()) {
            document.footnote(Vector.ofAll(cluster.skippedKinds().entrySet())
                    .map(kind -> kind.getValue() + " " + kind.getKey())
                    .mkString("Skipped, and taken to add no pod: ", ", ", "."));
        }
        return document;
    }

    private Vector<UnevaluatedObject> objects() {
        return wholeRun()
                .map(Simulation::objectsNotEvaluated)
                .orElseGet(() -> Vector.ofAll(cluster.objectsNotEvaluated()));
    }

    private Vector<RefusedPods> refused() {
        return wholeRun().map(Simulation::refused).orElseGet(() -> answer.refused(cluster));
    }

    /** A Timeline brings objects and pods of its own. */
    private Optional<Simulation> wholeRun() {
        return rollouts.filter(report -> !report.isOwnRun()).map(RolloutReport::run);
    }

    private Optional<String> unknown() {
        Vector<String> parts = Vector.ofAll(some(objects().size(), "object").stream())
                .appendAll(some(answer.notEvaluated().size(), "pod").stream().toList());
        return parts.isEmpty() ? Optional.empty() : Optional.of(parts.mkString(" and ") + " could not be evaluated");
    }

    private Optional<String> refusal() {
        return some(refused().flatMap(RefusedPods::pods).size(), "pod")
                .map(pods -> pods + " would be refused by a quota or another rule of admission");
    }

    private static Optional<String> some(int count, String noun) {
        return count == 0 ? Optional.empty() : Optional.of(Phrases.count(count, noun));
    }

    /** Why {@code --fail-on-unplaced} holds, if it does. */
    public Optional<String> whyUnplaced() {
        int gone = loss.map(lost -> lost.lost().size() + lost.stuck().size()).orElse(0);
        return unknown()
                .or(this::refusal)
                .or(() -> rollouts.flatMap(RolloutReport::failure))
                .or(() -> answer.leavesPodsUnplaced() ? Optional.of("not every pod has a place") : Optional.empty())
                .or(() -> some(gone, "pod").map(pods -> pods + " of the lost nodes would not be created again"));
    }
}
