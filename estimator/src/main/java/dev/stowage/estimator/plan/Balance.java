package dev.stowage.estimator.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Deals a plan's nodes out among similar groups and their zones, each to the smallest that can take its pods. */
final class Balance {
    private Balance() {}

    static List<Load> of(Model model) {
        Market market = model.market();
        int[] headroom = model.headroomBeside(model.loads());
        int[] byGroup = IntStream.range(0, headroom.length).map(market::sizeOf).toArray();
        int[] byOffer = model.offers().stream().mapToInt(offer -> offer.members).toArray();
        ObjIntConsumer<Offer> count = (offer, change) -> {
            byGroup[offer.group] += change;
            byOffer[offer.number] += change;
        };
        Stream.concat(model.fixed().stream(), model.loads().stream()).forEach(load -> count.accept(load.offer(), 1));
        Comparator<Offer> smallestFirst = Comparator.<Offer>comparingInt(offer -> byGroup[offer.group])
                .thenComparingInt(offer -> byOffer[offer.number]);
        List<Load> even = new ArrayList<>();
        for (Load load : model.loads()) {
            Offer best = load.offer();
            count.accept(best, -1);
            headroom[best.group]++;
            for (Offer other : model.offers()) {
                if (other.family == best.family
                        && headroom[other.group] > 0
                        && smallestFirst.compare(other, best) < 0
                        && model.holds(other, load.items())) {
                    best = other;
                }
            }
            count.accept(best, 1);
            headroom[best.group]--;
            even.add(new Load(best, load.items()));
        }
        return even;
    }
}
