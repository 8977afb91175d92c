package dev.stowage.cli.html;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A colour for each workload, the same on every node of a page. The largest get the most distinct; DaemonSets share a grey. */
public final class Palette {
    private static final String DAEMONS = "DaemonSets and static pods";
    private static final String GREY = "#a3adba";
    private static final List<String> COLOURS = List.of(
            "#3b76d9", "#f09432", "#2fa88a", "#d9566b", "#8d68d1", "#e0c23c", "#4cb8de", "#a9714b", "#7fb548",
            "#e588c0");
    private static final int IN_LEGEND = 14;

    private final Map<String, Integer> ranks = new LinkedHashMap<>();

    public Palette(Seq<NodeInfo> nodes) {
        Map<String, Double> sizes = new TreeMap<>();
        nodes.forEach(node -> node.pods()
                .forEach(pod -> sizes.merge(
                        workloadOf(pod),
                        pod.held().milliCpu() / 1000.0 + pod.held().memory() / 0x1p32,
                        Double::sum)));
        boolean hasDaemons = sizes.remove(DAEMONS) != null;
        sizes.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .forEach(entry -> ranks.put(entry.getKey(), ranks.size()));
        if (hasDaemons) {
            ranks.put(DAEMONS, ranks.size());
        }
    }

    static String workloadOf(PodInfo pod) {
        return pod.isDaemon() || pod.isMirror()
                ? DAEMONS
                : pod.namespace() + "/" + pod.workload().name();
    }

    int rankOf(String workload) {
        return requireNonNull(ranks.get(workload));
    }

    String colourOf(String workload) {
        int rank = rankOf(workload);
        if (workload.equals(DAEMONS)) {
            return GREY;
        }
        // Steps of about the golden angle keep neighbours apart.
        return rank < COLOURS.size()
                ? COLOURS.get(rank)
                : "hsl(" + rank * 137L % 360 + " 45% " + (58 + 7 * (rank % 3)) + "%)";
    }

    public Html legend() {
        Vector<String> named = Vector.ofAll(ranks.keySet())
                .zipWithIndex()
                .filter(entry -> entry._2 < IN_LEGEND || entry._1.equals(DAEMONS))
                .map(entry -> entry._1);
        Html legend = Html.of("div.legend")
                .addAll(named.map(name -> Html.of("span")
                        .add(Html.of("i").with("style", "background:" + colourOf(name)))
                        .text(name)));
        return named.size() == ranks.size()
                ? legend
                : legend.add(Html.of(
                        "span.quiet", "and " + (ranks.size() - named.size()) + " more; point at a bar for names"));
    }
}
