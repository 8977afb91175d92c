package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.overview.GpuUse;
import dev.stowage.estimator.overview.NamespaceUse;
import dev.stowage.estimator.overview.NodeOverview;
import dev.stowage.estimator.overview.NodeTotals;
import dev.stowage.estimator.overview.Overview;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The answer of {@code stowage overview}. */
public record OverviewAnswer(Overview overview) implements Answer {
    private static final int NAMESPACES_SHOWN = 12;

    @Override
    public String kind() {
        return "Overview";
    }

    @Override
    public Tree fields() {
        NodeTotals total = overview.total();
        return totals(total)
                .putIf(!total.unpriced().isEmpty(), "knownCostPerHour", total.knownCostPerHour())
                .put("unpricedNodes", total.unpriced().map(NodeOverview::name))
                .put(
                        "groups",
                        overview.groups()
                                .map(group -> new Tree()
                                        .put("group", group.group())
                                        .put("instanceTypes", group.instanceTypes())
                                        .putAll(totals(group))))
                .put("namespaces", overview.namespaces().map(OverviewAnswer::namespace))
                .put("gpus", overview.gpus().map(OverviewAnswer::gpus))
                .put("podsWithoutRequests", overview.podsWithoutRequests())
                .put("pendingPods", overview.pendingPods())
                .put("gatedPods", overview.gatedPods());
    }

    private static Tree totals(NodeTotals totals) {
        return new Tree()
                .put("nodes", totals.nodes().size())
                .put("costPerHour", totals.costPerHour())
                .put("idleCostPerHour", idleCost(totals))
                .put("allocatable", amounts(totals.allocatable()))
                .put("requested", amounts(totals.requested()));
    }

    private static Tree amounts(Resources resources) {
        return new Tree()
                .put("milliCpu", resources.milliCpu())
                .put("memoryBytes", resources.memory())
                .put("pods", resources.get(Resources.PODS));
    }

    private static Tree namespace(NamespaceUse use) {
        return new Tree()
                .put("namespace", use.namespace())
                .put("costPerHour", use.costPerHour())
                .put("requested", amounts(use.requested()));
    }

    private static Tree gpus(GpuUse use) {
        return new Tree()
                .put("kind", use.kind())
                .put("total", use.total())
                .put("free", use.free())
                .put("nodes", use.nodes())
                .put("wholeNodes", use.wholeNodes());
    }

    @Override
    public Document document() {
        NodeTotals total = overview.total();
        Document document = new Document(headline(total))
                .figure(total.nodes().size(), "nodes")
                .figure(share(total, Resources.CPU), "of CPU requested")
                .figure(share(total, Resources.MEMORY), "of memory requested");
        idleCost(total).ifPresent(idle -> document.figure(Money.monthly(idle), Money.CURRENCY + " idle a month"));
        if (!total.nodes().isEmpty()) {
            document.note(requested(total));
        }
        if (idleCost(total).filter(idle -> idle.signum() > 0).isPresent()) {
            document.note("stowage optimize says how much of the idle part can be saved.");
        }
        if (overview.pendingPods() > 0) {
            document.note(Phrases.count(overview.pendingPods(), "pod") + " pending: stowage explain says why.");
        }
        return document.trouble(overview.pendingPods(), "pods pending")
                .add(groups())
                .section("By namespace", namespaces())
                .section("GPUs", gpus())
                .section("Pods that request nothing", withoutRequests())
                .onPage("Nodes", NodeChart.ofEvery(cards()).colouredByNamespace());
    }

    private static String headline(NodeTotals total) {
        String nodes = Phrases.count(total.nodes().size(), "node");
        if (total.nodes().isEmpty()) {
            return "The input has no nodes.";
        }
        Optional<BigDecimal> idle = idleCost(total);
        if (idle.isEmpty()) {
            return nodes + ", with no known price.";
        }
        String priced = total.unpriced().isEmpty()
                ? nodes
                : nodes + ", " + total.unpriced().size() + " with no known price and the rest";
        return priced + " for " + Money.perHour(total.knownCostPerHour()) + ", of which " + Money.monthly(idle.get())
                + " is idle.";
    }

    private static String requested(NodeTotals total) {
        return Phrases.count(total.requested().get(Resources.PODS), "pod") + " with requests for "
                + cores(total.requested()) + " of " + cores(total.allocatable()) + " cores and "
                + gibibytes(total.requested()) + " of " + gibibytes(total.allocatable()) + " GiB.";
    }

    private Table groups() {
        Table table = new Table(
                "Group", "Nodes", "Types", "CPU", "Memory", "GPUs", Money.HOURLY, Money.MONTHLY, "Idle/month");
        for (NodeTotals group : overview.groups()) {
            table.row(
                    group.group().orElse("(no group)"),
                    group.nodes().size(),
                    types(group.instanceTypes()),
                    bar(group, Resources.CPU),
                    bar(group, Resources.MEMORY),
                    gpuBar(group),
                    group.costPerHour().filter(cost -> !group.nodes().isEmpty()),
                    group.costPerHour().filter(cost -> !group.nodes().isEmpty()).map(Money::monthly),
                    idleCost(group).map(Money::monthly));
        }
        return table;
    }

    /** Such as {@code m6i.large} or {@code 3 m6i.large, 1 r6i.large}, the most common first. */
    private static String types(Map<String, Integer> counts) {
        return counts.size() == 1
                ? counts.keySet().iterator().next()
                : counts.isEmpty()
                        ? ""
                        : Phrases.some(counts.entrySet().stream()
                                .sorted(Map.Entry.<String, Integer>comparingByValue()
                                        .reversed())
                                .map(type -> type.getValue() + " " + type.getKey()));
    }

    private Table namespaces() {
        Table table = new Table("Namespace", "Pods", "Cores", "GiB", "GPUs", Money.MONTHLY, "Of the bill")
                .limit(NAMESPACES_SHOWN);
        double bill = overview.total().knownCostPerHour().doubleValue();
        for (NamespaceUse use : overview.namespaces()) {
            double cost = use.costPerHour().orElse(BigDecimal.ZERO).doubleValue();
            table.row(
                    use.namespace(),
                    use.pods(),
                    cores(use.requested()),
                    gibibytes(use.requested()),
                    use.gpus() == 0 ? "" : oneDecimal(use.gpus()),
                    use.costPerHour().map(Money::monthly),
                    Table.bar(use.costPerHour().map(known -> Text.percent(cost, bill)), cost, bill));
        }
        return table;
    }

    private Table gpus() {
        Table table = new Table("Kind", "Total", "Free", "Nodes", "Nodes with all free");
        overview.gpus().forEach(use -> table.row(use.kind(), use.total(), use.free(), use.nodes(), use.wholeNodes()));
        return table;
    }

    private Block withoutRequests() {
        Vector<PodInfo> pods = overview.podsWithoutRequests();
        return Block.paragraph(
                pods.isEmpty()
                        ? ""
                        : Phrases.count(pods.size(), "pod")
                                + ", whose use of CPU and memory counts as idle here: "
                                + Text.someWorkloads(pods) + ".");
    }

    private Vector<NodeChart.Card> cards() {
        return overview.groups()
                .flatMap(NodeTotals::nodes)
                .map(node -> new NodeChart.Card(
                        node.info(),
                        node.devices(),
                        Vector.of(
                                        node.group(),
                                        Optional.ofNullable(node.info().labels().get(Labels.ZONE)))
                                .flatMap(part -> part.stream().toList())
                                .mkString(", "),
                        node.pricePerHour(),
                        remarks(node)));
    }

    private static Vector<String> remarks(NodeOverview node) {
        Vector<String> remarks = node.info().spec().ready() ? Vector.empty() : Vector.of("not ready");
        return node.info().spec().unschedulable() ? remarks.append("cordoned") : remarks;
    }

    /** Empty if no node has a price. */
    private static Optional<BigDecimal> idleCost(NodeTotals totals) {
        return totals.unpriced().size() == totals.nodes().size()
                ? Optional.empty()
                : Optional.of(totals.idleCostPerHour());
    }

    private static Object bar(NodeTotals totals, String resource) {
        return Table.bar(share(totals, resource), (double) totals.requested().get(resource), (double)
                totals.allocatable().get(resource));
    }

    private static Object gpuBar(NodeTotals totals) {
        Vector<GpuUse> gpus = totals.nodes().flatMap(NodeOverview::gpus);
        double all = gpus.map(GpuUse::total).sum().doubleValue();
        double used = all - gpus.map(GpuUse::free).sum().doubleValue();
        return Table.bar(Text.percent(used, all), used, all);
    }

    private static String share(NodeTotals totals, String resource) {
        return Text.percent((double) totals.requested().get(resource), (double)
                totals.allocatable().get(resource));
    }

    private static String cores(Resources resources) {
        return oneDecimal(resources.milliCpu() / 1000.0);
    }

    private static String gibibytes(Resources resources) {
        return oneDecimal(resources.memory() / 0x1p30);
    }

    private static String oneDecimal(double amount) {
        return String.format(Locale.ROOT, "%,.1f", amount);
    }

    @Override
    public Seq<String> warnings() {
        return overview.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return Vector.empty();
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return overview.pendingPods() > 0;
    }
}
