package dev.stowage.cli.internal.render.html;

import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A colour for each workload, the same on every node of a page. There are only as many as can be told apart: they go to the
 * workloads that fill the most bars, the others share a pale one, and DaemonSets a grey.
 */
final class Palette {
    private static final String DAEMONS = "DaemonSets and static pods";
    private static final String GREY = "#77818e";
    private static final String PALE = "#b9c6d8";
    private static final List<String> COLOURS = List.of(
            "#3b76d9", "#f09432", "#2fa88a", "#d9566b", "#8d68d1", "#e0c23c", "#4cc4e6", "#96603c", "#8fc248",
            "#ee9bd0", "#23458a", "#1f6b45");

    private final Map<String, Integer> ranks = new HashMap<>();

    Palette(Seq<NodeChart> charts) {
        Map<String, Double> sizes = new TreeMap<>();
        charts.flatMap(chart -> chart.cards().flatMap(card -> Gauge.of(card, chart)))
                .filter(gauge -> gauge.total() > 0)
                .forEach(gauge -> gauge.byHolder()
                        .forEach((workload, amount) -> sizes.merge(workload, amount / gauge.total(), Double::sum)));
        sizes.remove(DAEMONS);
        sizes.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .forEach(entry -> ranks.put(entry.getKey(), ranks.size()));
    }

    static String holderOf(PodInfo pod, NodeChart chart) {
        return pod.isDaemon() || pod.isMirror()
                ? DAEMONS
                : pod.namespace()
                        + (chart.byNamespace() ? "" : "/" + pod.workload().name());
    }

    static String colour(int rank) {
        return rank < COLOURS.size() ? COLOURS.get(rank) : PALE;
    }

    /** An entry of a legend. */
    static Html key(String name, String colour) {
        return Html.of("span")
                .add(Html.of("i").with("style", "background:" + colour))
                .text(name);
    }

    int rankOf(String workload) {
        return ranks.getOrDefault(workload, Integer.MAX_VALUE);
    }

    String colourOf(String workload) {
        return workload.equals(DAEMONS) ? GREY : colour(rankOf(workload));
    }

    Html legend(NodeChart chart) {
        Vector<String> present = chart.cards()
                .flatMap(card -> card.info().pods())
                .map(pod -> holderOf(pod, chart))
                .distinct()
                .sortBy(this::rankOf);
        Vector<String> named = present.filter(name -> !colourOf(name).equals(PALE));
        Html legend = Html.of("div.legend").addAll(named.map(name -> key(name, colourOf(name))));
        int others = present.count(name -> ranks.containsKey(name) && !named.contains(name));
        return others == 0
                ? legend
                : legend.add(key(
                        Phrases.count(others, chart.byNamespace() ? "smaller namespace" : "smaller workload")
                                + "; point at a bar for names",
                        PALE));
    }
}
