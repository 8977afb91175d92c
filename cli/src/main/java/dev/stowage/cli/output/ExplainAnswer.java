package dev.stowage.cli.output;

import dev.stowage.simulator.explain.Explanation;
import dev.stowage.simulator.explain.PodExplanation;
import dev.stowage.simulator.explain.Rejection;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Optional;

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
                .put("rejected", pod.rejected().map(ExplainAnswer::rejection))
                .put("message", pod.message());
    }

    private static Tree rejection(Rejection rejection) {
        return new Tree()
                .put("plugin", rejection.plugin())
                .put("reasons", rejection.reasons())
                .put("nodes", rejection.nodes())
                .put("details", rejection.details())
                .put("error", Optional.of(true).filter(unused -> rejection.error()));
    }

    @Override
    public void describe(Page page) {
        int fitting = explanation.pods().count(pod -> !pod.fits().isEmpty());
        int pending = explanation.pods().size() + explanation.notEvaluated().size();
        String unknown = explanation.notEvaluated().isEmpty()
                ? ""
                : ", " + explanation.notEvaluated().size() + " not evaluated";
        page.line(
                0,
                pending == 0
                        ? "No pod is pending."
                        : Phrases.count(pending, "pending pod") + ", each judged alone: room for " + fitting
                                + ", no room for " + (explanation.pods().size() - fitting) + unknown + ".");
        explanation
                .pods()
                .groupBy(pod -> List.of(
                        pod.pod().namespace(),
                        pod.pod().workload(),
                        pod.fits().size(),
                        pod.message(),
                        pod.rejected().map(Rejection::details)))
                .values()
                .forEach(alike -> describe(page, alike));
        PodSections.notEvaluated(page, "Not evaluated", explanation.notEvaluated());
        PodSections.gated(page, explanation.gated());
    }

    /** The last plugin to object comes first: those are the nodes that came closest. */
    private static void describe(Page page, Vector<PodExplanation> alike) {
        PodExplanation pod = alike.head();
        page.heading(Text.someWorkloads(alike.map(PodExplanation::pod)));
        page.line(
                1,
                pod.message()
                        .orElseGet(() -> "fits " + Phrases.count(pod.fits().size(), "node") + ": "
                                + Phrases.some(pod.fits().toJavaStream())));
        for (Rejection rejection : pod.rejected().reverse()) {
            String nodes = Phrases.count(rejection.nodes().size(), "node") + ", " + rejection.plugin()
                    + (rejection.error() ? " fails: " : ": ");
            (rejection.details().isEmpty() ? rejection.reasons() : rejection.details())
                    .forEachWithIndex((line, i) -> page.line(2, (i == 0 ? nodes : " ".repeat(nodes.length())) + line));
        }
    }

    @Override
    public Seq<String> warnings() {
        return explanation.warnings();
    }

    @Override
    public Seq<Tree> notEvaluated() {
        return explanation.notEvaluated().map(PodTrees::notEvaluated);
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return !explanation.notEvaluated().isEmpty()
                || explanation.pods().exists(pod -> pod.fits().isEmpty());
    }
}
