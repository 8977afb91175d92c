package dev.stowage.cli.html;

import dev.stowage.cli.output.NodeUse;
import dev.stowage.cli.output.Text;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.NewNode;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Node groups side by side, each as if it were the only one. */
final class GroupComparison {
    /** What some new nodes achieve. */
    record Option(String name, Seq<NewNode> nodes, Optional<BigDecimal> cost) {
        static Option of(GroupEstimate alone) {
            return new Option(
                    alone.group().name(),
                    alone.newNodes(),
                    alone.group().pricePerHour().map(price -> price.multiply(BigDecimal.valueOf(alone.nodes()))));
        }

        int placed() {
            return nodes.map(node -> node.pods().size()).sum().intValue();
        }
    }

    /** The most pods, then the lowest cost, then the fewest nodes. */
    static final Comparator<Option> BEST_FIRST = Comparator.comparingInt(Option::placed)
            .reversed()
            .thenComparingDouble(
                    option -> option.cost().map(BigDecimal::doubleValue).orElse(Double.MAX_VALUE))
            .thenComparingInt(option -> option.nodes().size());

    private GroupComparison() {}

    /** The first option stands out. {@code asking} is how many pods ask for a new node. */
    static Html of(Vector<Option> options, int asking) {
        int mostNodes = options.map(option -> option.nodes().size()).max().get();
        double dearest = options.map(
                        option -> option.cost().orElse(BigDecimal.ZERO).doubleValue())
                .max()
                .get();
        Vector<List<Table.Cell>> rows = options.map(option -> {
            NodeUse use = new NodeUse(option.nodes());
            return List.of(
                    Table.Cell.of(option.name()),
                    Table.Cell.withBar(option.placed(), option.placed(), asking),
                    Table.Cell.withBar(option.nodes().size(), option.nodes().size(), mostNodes),
                    option.cost()
                            .map(cost -> Table.Cell.withBar(Text.money(cost), cost.doubleValue(), dearest))
                            .orElse(Table.Cell.of("-")),
                    Table.Cell.of(use.percentOf(Resources.CPU)),
                    Table.Cell.of(use.percentOf(Resources.MEMORY)),
                    Table.Cell.of(use.accelerators()));
        });
        Table table = new Table(List.of(
                        "Group",
                        "Pods placed, of " + asking,
                        "New nodes",
                        "Cost an hour",
                        "CPU",
                        "Memory",
                        "Devices used"))
                .chosenRow(rows.head());
        rows.tail().forEach(table::row);
        return table.html();
    }
}
