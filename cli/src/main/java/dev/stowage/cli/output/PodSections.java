package dev.stowage.cli.output;

import dev.stowage.estimator.Unplaced;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.function.Function;

/** The sections that several tables have. Each prints nothing when it has nothing to list. */
public final class PodSections {
    private PodSections() {}

    public static void unplaced(Page page, String title, Seq<Unplaced> entries) {
        if (!entries.isEmpty()) {
            page.heading(title);
        }
        for (Unplaced entry : entries) {
            page.line(1, Text.someWorkloads(entry.pods()));
            String source = entry.plugin().orElse("limit") + ": ";
            (entry.details().isEmpty()
                            ? entry.reasons()
                            : entry.plugin().isEmpty()
                                    ? Vector.of(entry.reasons()
                                            .appendAll(entry.details())
                                            .mkString("; "))
                                    : entry.details())
                    .forEach(detail -> page.line(2, source + detail));
        }
    }

    public static void gated(Page page, Seq<PodInfo> pods) {
        byReason(
                page,
                "Held by scheduling gates, so asking for no node",
                pods,
                pod -> pod,
                pod -> String.join(", ", pod.state().gates()));
    }

    public static void notEvaluated(Page page, String title, Seq<NotEvaluated> entries) {
        byReason(page, title, entries, NotEvaluated::pod, NotEvaluated::reason);
    }

    private static <T> void byReason(
            Page page, String title, Seq<T> entries, Function<T, PodInfo> pod, Function<T, String> reason) {
        if (!entries.isEmpty()) {
            page.heading(title);
        }
        entries.groupBy(reason).forEach((text, same) -> {
            page.line(1, Text.someWorkloads(same.map(pod)));
            page.line(2, text);
        });
    }
}
