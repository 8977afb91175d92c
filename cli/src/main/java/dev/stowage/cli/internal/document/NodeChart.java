package dev.stowage.cli.internal.document;

import dev.stowage.estimator.DeviceCount;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * Nodes as cards, each with its type, price and pod count, and with bars that are coloured by workload or namespace.
 *
 * @param mostCards identical nodes share a card, and beyond about so many cards similar ones do; empty for a card each
 */
public record NodeChart(Vector<Card> cards, Optional<Integer> mostCards, boolean byNamespace) implements Block {
    private static final int USUAL_CARDS = 36;

    /**
     * A node to draw.
     *
     * @param caption what it has in common with every node that may share its card, such as a group and a zone
     * @param remarks lines under the bars
     */
    public record Card(
            NodeInfo info,
            Vector<DeviceCount> devices,
            String caption,
            Optional<BigDecimal> pricePerHour,
            Vector<String> remarks) {}

    public static NodeChart of(Seq<Card> cards) {
        return new NodeChart(cards.toVector(), Optional.of(USUAL_CARDS), false);
    }

    public static NodeChart ofEvery(Seq<Card> cards) {
        return new NodeChart(cards.toVector(), Optional.empty(), false);
    }

    public NodeChart colouredByNamespace() {
        return new NodeChart(cards, mostCards, true);
    }

    @Override
    public boolean isEmpty() {
        return cards.isEmpty();
    }

    @Override
    public boolean isPicture() {
        return true;
    }
}
