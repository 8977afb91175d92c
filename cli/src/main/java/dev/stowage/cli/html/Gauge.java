package dev.stowage.cli.html;

import dev.stowage.cli.output.Text;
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

/** One bar of a node: what each workload takes of a resource or of a driver's devices. */
record Gauge(String label, String figure, double total, SortedMap<String, Double> byWorkload) {
    static Vector<Gauge> of(NodeInfo node, Vector<DeviceCount> devices) {
        Resources has = node.spec().allocatable();
        Vector<String> extended = Vector.ofAll(has.toMap().keySet())
                .filter(name -> Accelerators.isOne(name)
                        || (name.contains("/") && node.requested().get(name) > 0));
        return Vector.of(
                        resource("CPU", Resources.CPU, 1000, "", node),
                        resource("Memory", Resources.MEMORY, 0x1p30, " GiB", node))
                .appendAll(extended.map(name -> resource(name.substring(name.indexOf('/') + 1), name, 1, "", node)))
                .appendAll(devices.map(count -> devices(count, node)));
    }

    private static Gauge resource(String label, String name, double unit, String suffix, NodeInfo node) {
        double total = (double) node.spec().allocatable().get(name);
        return new Gauge(
                label,
                figure((double) node.requested().get(name) / unit) + " / " + figure(total / unit) + suffix,
                total,
                sums(node, pod -> (double) pod.held().get(name)));
    }

    /** An answer keeps counts of devices and not their holders, so those in use are shared out by what the pods' claims ask for. */
    private static Gauge devices(DeviceCount count, NodeInfo node) {
        SortedMap<String, Double> asked = sums(node, Gauge::devicesAskedBy);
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

    private static SortedMap<String, Double> sums(NodeInfo node, ToDoubleFunction<PodInfo> amountOf) {
        SortedMap<String, Double> sums = new TreeMap<>();
        node.pods().forEach(pod -> sums.merge(Palette.workloadOf(pod), amountOf.applyAsDouble(pod), Double::sum));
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
                : byWorkload.values().stream().mapToDouble(Double::doubleValue).sum() / total;
    }

    Html html(Palette palette) {
        Vector<Html> parts = Vector.ofAll(byWorkload.entrySet())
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
