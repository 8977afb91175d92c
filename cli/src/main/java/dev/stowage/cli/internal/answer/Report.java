package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Optional;

/**
 * An answer with all that every answer has: what it assumes, what is not evaluated, the nodes lost and the warnings. Whatever
 * makes an answer incomplete is on its first line, and fails the gate.
 */
public record Report(Answer answer, Cluster cluster, Optional<NodeLoss> loss) {
    public Tree tree() {
        Tree tree = new Tree().put("apiVersion", "stowage.dev/v1").put("kind", answer.kind());
        loss.ifPresent(lost -> tree.putAll(new LossReport(lost, answer).fields()));
        Seq<Tree> forOneGroup = answer.notEvaluatedByGroup()
                .toVector()
                .flatMap(group -> group._2.map(entry -> notEvaluated(entry).put("group", group._1)));
        return tree.putAll(answer.fields())
                .put(
                        "notEvaluated",
                        answer.notEvaluated().map(Report::notEvaluated).appendAll(forOneGroup))
                .putIf(!answer.assumptions().isEmpty(), "assumptions", answer.assumptions())
                .put("warnings", answer.warnings())
                .put("skippedKinds", cluster.skippedKinds());
    }

    private static Tree notEvaluated(NotEvaluated entry) {
        return new Tree().put("pod", entry.pod()).put("reason", entry.reason());
    }

    public Document document() {
        Document document = answer.document();
        if (!answer.notEvaluated().isEmpty()) {
            document.caveat("This answer is incomplete: " + unknown() + ".");
        }
        if (!answer.assumptions().isEmpty()) {
            document.caveat("This assumes that " + answer.assumptions().mkString(", and that ") + ".");
        }
        loss.ifPresent(lost -> new LossReport(lost, answer).addTo(document));
        document.section("Not evaluated, and so in no figure", PodBlocks.notEvaluated(answer.notEvaluated()));
        answer.notEvaluatedByGroup()
                .forEach((group, entries) ->
                        document.section("Not evaluated for " + group, PodBlocks.notEvaluated(entries)));
        document.section("Warnings", Block.list(answer.warnings()));
        if (!cluster.skippedKinds().isEmpty()) {
            document.footnote(Vector.ofAll(cluster.skippedKinds().entrySet())
                    .map(kind -> kind.getValue() + " " + kind.getKey())
                    .mkString("Skipped as of no use here: ", ", ", "."));
        }
        return document;
    }

    private String unknown() {
        return Phrases.count(answer.notEvaluated().size(), "pod") + " could not be evaluated";
    }

    /** Why {@code --fail-on-unplaced} holds, if it does. */
    public Optional<String> whyUnplaced() {
        if (!answer.notEvaluated().isEmpty()) {
            return Optional.of(unknown());
        }
        if (answer.leavesPodsUnplaced()) {
            return Optional.of("not every pod has a place");
        }
        return loss.map(lost -> lost.lost().size() + lost.stuck().size())
                .filter(pods -> pods > 0)
                .map(pods -> Phrases.count(pods, "pod") + " of the lost nodes would not be created again");
    }
}
