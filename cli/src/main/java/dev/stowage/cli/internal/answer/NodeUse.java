package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.NewNode;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** What some new nodes are, what they cost and how full they would be. */
record NodeUse(Seq<NewNode> nodes) {
    /** A row for each group and kind of machine. */
    Table table() {
        Table table = new Table(
                "Group",
                "Type",
                "New nodes",
                "Pods",
                "CPU",
                "Memory",
                Money.HOURLY,
                Money.MONTHLY,
                "Devices used",
                "Zones");
        nodes.groupBy(node -> List.of(node.offering().group().name(), type(node)))
                .forEach((kind, alike) -> {
                    NodeUse use = new NodeUse(alike);
                    Optional<BigDecimal> cost = NewNode.costPerHour(alike);
                    table.row(
                            kind.get(0),
                            kind.get(1),
                            alike.size(),
                            alike.flatMap(NewNode::pods).size(),
                            use.percentOf(Resources.CPU),
                            use.percentOf(Resources.MEMORY),
                            cost,
                            cost.map(Money::monthly),
                            use.accelerators(),
                            use.zones());
                });
        return table;
    }

    /** Such as {@code m6i.large} or {@code m6i.large spot}. Empty if it is not known. */
    private static String type(NewNode node) {
        return (node.offering().instanceType().orElse("") + " "
                        + node.offering()
                                .capacityType()
                                .filter(type -> !type.equals("on-demand"))
                                .orElse(""))
                .strip();
    }

    String types() {
        return Phrases.some(
                nodes.map(NodeUse::type).filter(type -> !type.isEmpty()).toJavaStream());
    }

    /** The nodes as cards for a {@link NodeChart}. */
    Seq<NodeChart.Card> cards() {
        return nodes.map(node -> new NodeChart.Card(
                node.info(),
                node.devices(),
                node.offering().group().name()
                        + node.zone().map(zone -> ", " + zone).orElse(""),
                node.offering().pricePerHour(),
                Vector.empty()));
    }

    /** DaemonSet pods included. */
    String percentOf(String resource) {
        return Text.percent(
                sum(node -> node.info().requested().get(resource)),
                sum(node -> node.info().spec().allocatable().get(resource)));
    }

    /** The DRA devices by driver. */
    Vector<DeviceCount> devices() {
        return Vector.ofAll(nodes)
                .flatMap(NewNode::devices)
                .groupBy(DeviceCount::driver)
                .values()
                .map(same ->
                        same.reduce((a, b) -> new DeviceCount(a.driver(), a.used() + b.used(), a.total() + b.total())))
                .toVector()
                .sortBy(DeviceCount::driver);
    }

    /** Used and total, of DRA devices and extended resources, such as {@code 13/16 nvidia.com/gpu}. */
    String accelerators() {
        Seq<String> extended = nodes.flatMap(
                        node -> node.info().spec().allocatable().toMap().keySet())
                .distinct()
                .filter(name -> name.contains("/")
                        && (name.contains("gpu")
                                || sum(node -> node.info().requested().get(name)) > 0))
                .map(name -> Math.round(sum(node -> node.info().requested().get(name))) + "/"
                        + Math.round(
                                sum(node -> node.info().spec().allocatable().get(name))) + " " + name);
        Seq<String> all = extended.appendAll(devices()
                .filter(count -> count.used() > 0
                        || count.driver().contains("gpu")
                        || devices().size() == 1)
                .map(count -> count.used() + "/" + count.total() + " " + count.driver()));
        return all.mkString(", ");
    }

    /** Such as {@code 2 in us-east-1a, 1 in us-east-1b}. */
    String zones() {
        return nodes.flatMap(node -> node.zone().stream().toList())
                .sorted()
                .groupBy(zone -> zone)
                .map(zone -> zone._2.size() + " in " + zone._1)
                .mkString(", ");
    }

    private double sum(ToLongFunction<NewNode> amount) {
        return nodes.toJavaStream()
                .mapToDouble(node -> (double) amount.applyAsLong(node))
                .sum();
    }
}
