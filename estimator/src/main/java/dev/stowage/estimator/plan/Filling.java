package dev.stowage.estimator.plan;

import dev.stowage.simulator.internal.PodClass;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** First-fit across groups: the ways to choose a node for a pod that fits none of a draft's. */
enum Filling {
    /** The lowest cost for each pod of the class. */
    CHEAPEST,
    /** The most pods of the class, which makes the most of a limit on nodes. */
    ROOMIEST,
    /** The largest node, which other classes can share. */
    LARGEST;

    /** Places all that can be placed, one priority after another, so that a limit stops the lowest. */
    void complete(Draft draft, Market market) {
        List<PodClass> classes = market.classes();
        for (int from = 0, to = 1; to <= classes.size(); to++) {
            if (to == classes.size()
                    || classes.get(to).sample().priority()
                            < classes.get(from).sample().priority()) {
                fill(draft, market, from, to);
                from = to;
            }
        }
        // A pod may have waited for a partner of a lower priority.
        fill(draft, market, 0, classes.size());
    }

    private void fill(Draft draft, Market market, int from, int to) {
        for (int before = -1; before < draft.placed(); ) {
            before = draft.placed();
            for (int podClass = from; podClass < to; podClass++) {
                boolean placed = true;
                while (placed && draft.waiting(podClass) > 0) {
                    placed = draft.placeForFree(podClass) || addNodeFor(podClass, draft, market);
                }
            }
        }
    }

    private boolean addNodeFor(int podClass, Draft draft, Market market) {
        ToDoubleFunction<Offer> pods = offer -> Math.min(offer.perNode(podClass), draft.waiting(podClass));
        Comparator<Offer> preference = Comparator.comparingDouble(offer -> switch (this) {
            case CHEAPEST -> (double) offer.cost / pods.applyAsDouble(offer);
            case ROOMIEST -> -pods.applyAsDouble(offer);
            case LARGEST -> -Costs.sizeOf(offer.template.spec().allocatable(), 0);
        });
        List<Offer> offers = market.offers().stream()
                .filter(offer -> offer.admits(podClass))
                .sorted(preference
                        .thenComparingLong(offer -> offer.cost)
                        .thenComparing(draft.allowance().smallestFirst()))
                .toList();
        for (Offer offer : offers) {
            if (draft.placeOnAnother(podClass, offer).fits()) {
                return true;
            }
        }
        return false;
    }
}
