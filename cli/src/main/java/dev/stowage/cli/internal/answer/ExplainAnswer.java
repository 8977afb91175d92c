package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.explain.Explanation;
import dev.stowage.simulator.explain.PodExplanation;
import dev.stowage.simulator.explain.Rejection;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Seq;
import java.util.List;

/** The answer of {@code stowage explain}. */
public record ExplainAnswer(Explanation explanation) implements Answer {
    @Override
    public String kind() {
        return "Explanation";
    }

    @Override
    public Tree fields() {
        return new Tree()
                .put("pods", explanation.pods().map(ExplainAnswer::pod))
                .put("gated", explanation.gated().map(PodTrees::gated));
    }

    private static Tree pod(PodExplanation pod) {
        return new Tree()
                .put("pod", pod.pod())
                .put("fits", pod.fits())
                .put("rejected", pod.rejected().map(PodTrees::rejection))
                .put("message", pod.message());
    }

    @Override
    public Document document() {
        int fitting = explanation.pods().count(pod -> !pod.fits().isEmpty());
        int pending = explanation.pods().size() + explanation.notEvaluated().size();
        Document document = new Document(
                pending == 0
                        ? "No pod is pending."
                        : Phrases.count(pending, "pending pod") + ", each judged alone: room for " + fitting
                                + ", no room for " + (explanation.pods().size() - fitting) + ".");
        explanation
                .pods()
                .groupBy(pod -> List.of(
                        pod.pod().namespace(),
                        pod.pod().workload(),
                        pod.fits().size(),
                        pod.message(),
                        pod.rejected().map(Rejection::details)))
                .values()
                .forEach(alike -> document.section(
                        Text.someWorkloads(alike.map(PodExplanation::pod)), Block.items(List.of(item(alike.head())))));
        return document.section(PodBlocks.GATED, PodBlocks.gated(explanation.gated()));
    }

    /** The last plugin to object comes first: those are the nodes that came closest. */
    private static Block.Item item(PodExplanation pod) {
        return Block.Item.of(
                pod.message()
                        .orElseGet(() -> "fits " + Phrases.count(pod.fits().size(), "node") + ": "
                                + Phrases.some(pod.fits().toJavaStream())),
                pod.rejected().reverse().map(PodBlocks::rejection));
    }

    @Override
    public Seq<String> warnings() {
        return explanation.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return explanation.notEvaluated();
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return explanation.pods().exists(pod -> pod.fits().isEmpty());
    }
}
