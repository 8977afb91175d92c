package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.estimator.Unplaced;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.explain.Rejection;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.function.Function;

/** The lists of pods that several documents have. */
final class PodBlocks {
    static final String GATED = "Held by scheduling gates, so asking for no node";

    private PodBlocks() {}

    static Block unplaced(Seq<Unplaced> entries) {
        return Block.items(entries.map(
                entry -> new Block.Item(Text.camelCase(entry.cause()), Text.someWorkloads(entry.pods()), why(entry))));
    }

    static Vector<String> why(Unplaced entry) {
        return entry.plugin()
                .map(plugin -> (entry.details().isEmpty() ? entry.reasons() : entry.details())
                        .map(line -> plugin + ": " + line))
                .orElseGet(() ->
                        Vector.of(entry.reasons().appendAll(entry.details()).mkString("limit: ", "; ", "")));
    }

    /** Such as {@code 2 nodes, NodeResourcesFit: needs 6 cpu; the most free is 1200m, on n1}, with a line for each further detail. */
    static Vector<String> rejection(Rejection rejection) {
        String nodes = (rejection.nodes().isEmpty()
                        ? ""
                        : Phrases.count(rejection.nodes().size(), "node") + ", ")
                + rejection.plugin()
                + (rejection.error() ? " fails: " : ": ");
        return (rejection.details().isEmpty() ? rejection.reasons() : rejection.details())
                .zipWithIndex((line, index) -> (index == 0 ? nodes : "  and ") + line);
    }

    static Block gated(Seq<PodInfo> pods) {
        return byReason(
                "Gated", pods, pod -> pod, pod -> String.join(", ", pod.state().gates()));
    }

    static Block notEvaluated(Seq<NotEvaluated> entries) {
        return byReason("NotEvaluated", entries, NotEvaluated::pod, NotEvaluated::reason);
    }

    /** One item for each reason, with the workloads that share it. */
    static <T> Block byReason(String badge, Seq<T> entries, Function<T, PodInfo> pod, Function<T, String> reason) {
        return Block.items(entries.groupBy(reason)
                .map(same -> new Block.Item(badge, Text.someWorkloads(same._2.map(pod)), Vector.of(same._1))));
    }
}
