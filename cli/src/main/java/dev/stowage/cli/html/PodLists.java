package dev.stowage.cli.html;

import dev.stowage.cli.output.Text;
import dev.stowage.estimator.Unplaced;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;

/** The lists of pods that several pages have. Each is empty when it has nothing to list. */
public final class PodLists {
    private PodLists() {}

    /** By cause. */
    public static Vector<Html> unplaced(Seq<Unplaced> entries) {
        return Vector.ofAll(entries)
                .sortBy(Unplaced::cause)
                .map(entry -> entry(
                        Text.camelCase(entry.cause()),
                        entry.pods(),
                        entry.details()
                                .prepend(entry.plugin()
                                                .map(plugin -> plugin + ": ")
                                                .orElse("")
                                        + entry.reasons().mkString("; "))));
    }

    public static Vector<Html> notEvaluated(Seq<NotEvaluated> entries) {
        return Vector.ofAll(entries.groupBy(NotEvaluated::reason))
                .map(same -> entry("NotEvaluated", same._2.map(NotEvaluated::pod), Vector.of(same._1)));
    }

    public static Vector<Html> gated(Seq<PodInfo> pods) {
        return Vector.ofAll(pods.groupBy(pod -> String.join(", ", pod.state().gates())))
                .map(same -> entry("Gated", same._2, Vector.of(same._1)));
    }

    /** Some pods under a one-word cause, with the lines that explain it. */
    public static Html entry(String cause, Seq<PodInfo> pods, Seq<String> lines) {
        return Html.of("div.panel.cause")
                .add(Html.of("span.badge.bad", cause), Html.of("b", Text.someWorkloads(pods)))
                .addAll(lines.map(line -> Html.of("p", line)));
    }
}
