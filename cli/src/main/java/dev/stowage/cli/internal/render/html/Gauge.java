package dev.stowage.cli.internal.render.html;

import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** One bar of a node: what each workload or namespace takes of a resource or of a driver's devices. */
record Gauge(String label, String figure, double total, SortedMap<String, Double> byHolder) {
    private interface Sums {
        SortedMap<String, Double> of(ToDoubleFunction<PodInfo> amountOf);
    }

    static Vector<Gauge> of(NodeChart.Card card, NodeChart chart) {
        NodeInfo node = card.info();
        Sums sums = amountOf -> sums(node, chart, amountOf);
        Resources has = node.spec().allocatable();
        Vector<String> extended = Vector.ofAll(has.toMap().keySet())
                .filter(name -> Accelerators.isOne(name)
                        || (name.contains("/") && node.requested().get(name) > 0));
        return Vector.of(
                        resource("CPU", Resources.CPU, 1000, "", node, sums),
                        resource("Memory", Resources.MEMORY, 0x1p30, " GiB", node, sums))
                .appendAll(
                        extended.map(name -> resource(name.substring(name.indexOf('/') + 1), name, 1, "", node, sums)))
                .appendAll(card.devices().map(count -> devices(count, sums)));
    }

    private static Gauge resource(String label, String name, double unit, String suffix, NodeInfo node, Sums sums) {
        double total = (double) node.spec().allocatable().get(name);
        return new Gauge(
                label,
                figure((double) node.requested().get(name) / unit) + " / " + figure(total / unit) + suffix,
                total,
                sums.of(pod -> (double) pod.held().get(name)));
    }

    /** A result keeps counts of devices and not their holders, so those in use are shared out by what the pods' claims ask for. */
    private static Gauge devices(DeviceCount count, Sums sums) {
        SortedMap<String, Double> asked = sums.of(Gauge::devicesAskedBy);
        double all = asked.values().stream().mapToDouble(Double::doubleValue).sum();
        asked.replaceAll((workload, amount) -> amount * count.used() / all);
        return new Gauge(count.driver().split("\\.", 2)[0], count.used() + " / " + count.total(), count.total(), asked);
    }

    private static double devicesAskedBy(PodInfo pod) {
        return pod.claims().stream()
                        .mapToLong(claim -> claim.owned() == null
                                ? 1
                                : claim.owned().spec().requests().stream()
                                        .mapToLong(request -> request.alternatives()
                                                .get(0)
                                                .count()
                                                .orElse(1))
                                        .sum())
                        .sum()
                + Accelerators.in(pod.held()).values().stream()
                        .mapToDouble(Long::doubleValue)
                        .sum();
    }

    private static SortedMap<String, Double> sums(NodeInfo node, NodeChart chart, ToDoubleFunction<PodInfo> amountOf) {
        SortedMap<String, Double> sums = new TreeMap<>();
        node.pods().forEach(pod -> sums.merge(Palette.holderOf(pod, chart), amountOf.applyAsDouble(pod), Double::sum));
        sums.values().removeIf(amount -> amount == 0);
        return sums;
    }

    private static String figure(double amount) {
        return BigDecimal.valueOf(amount)
                .setScale(amount < 100 ? 1 : 0, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }

    double share() {
        return total == 0
                ? 0
                : byHolder.values().stream().mapToDouble(Double::doubleValue).sum() / total;
    }

    Html html(Palette palette) {
        Vector<Html> parts = Vector.ofAll(byHolder.entrySet())
                .sortBy(part -> palette.rankOf(part.getKey()))
                .map(part -> Html.of("i")
                        .with(
                                "style",
                                "width:" + Html.percent(part.getValue() / total) + ";background:"
                                        + palette.colourOf(part.getKey()))
                        .with("title", part.getKey() + ": " + Text.percent(part.getValue(), total)));
        return Html.of("div.gauge")
                .add(Html.of("span", label), Html.of("span.track").addAll(parts), Html.of("span.value", figure));
    }
}
