package dev.stowage.estimator.plan;

import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.Strategy;
import dev.stowage.simulator.internal.PodClass;
import java.util.List;

/**
 * Finds the best plan that it can. Simple plans come first, and settle which pods can be placed and in which zones. The
 * best is then improved as a {@link Model}, by arithmetic alone, and an improvement counts only once the filters have
 * passed it.
 */
final class PlanSearch {
    /** What the expanders may pack, in pods times groups, when they are only rivals to the default plan. */
    private static final long WORK_FOR_RIVALS = 1_000_000;

    private final Market market;
    private final Rounds rounds;
    private final int pods;

    PlanSearch(Market market) {
        this.market = market;
        rounds = new Rounds(market);
        pods = market.classes().stream().mapToInt(PodClass::size).sum();
    }

    Proposal best() {
        List<Expander> chain = market.settings().expanders();
        Proposal best = chain.isEmpty() ? cheapest() : byExpanders(chain);
        if (best.nodes().isEmpty()) {
            return best;
        }
        if (chain.isEmpty() && market.settings().strategy() == Strategy.TIGHT) {
            Model model = new Model(market, best);
            best = model.loads().isEmpty()
                    ? best
                    : improved(best.orBetter(Realisation.of(model, PatternMix.of(model))));
        }
        return balanced(Repacking.of(best, market));
    }

    /** An expander's plan stands unless it leaves out a pod for the sake of less important ones. */
    private Proposal byExpanders(List<Expander> chain) {
        Proposal chosen = Draft.propose(market, draft -> {
            rounds.play(draft, chain, unused -> true);
            Filling.CHEAPEST.complete(draft, market);
        });
        if (chosen.steps().size() == pods || chosen.placedByPriority().size() == 1) {
            return chosen;
        }
        Proposal byPriority = firstFit();
        int lowest = chosen.placedByPriority().firstKey();
        return chosen.placedByPriority()
                        .tailMap(lowest, false)
                        .equals(byPriority.placedByPriority().tailMap(lowest, false))
                ? chosen
                : chosen.orBetter(byPriority);
    }

    private Proposal cheapest() {
        Proposal first = firstFit();
        if (first.nodes().isEmpty()) {
            return first;
        }
        Proposal improved = improved(first);
        Proposal best = improved;
        for (GroupEstimate alone : market.alone()) {
            if (alone.placed() > 0 && (best.steps().size() < pods || costOf(alone) < best.cost())) {
                best = best.orBetter(Draft.propose(market, draft -> {
                    Rounds.adopt(alone, draft, market);
                    Filling.CHEAPEST.complete(draft, market);
                }));
            }
        }
        for (Expander rival : market.offers().size() > 1 ? List.of(Expander.values()) : List.<Expander>of()) {
            long toBeat = best.steps().size() < pods ? Long.MAX_VALUE : best.cost();
            best = best.orBetter(Draft.propose(market, draft -> {
                rounds.play(draft, List.of(rival), so -> so.cost() < toBeat && rounds.podsPacked() < WORK_FOR_RIVALS);
                if (draft.cost() < toBeat) {
                    Filling.CHEAPEST.complete(draft, market);
                }
            }));
        }
        return Proposal.BEST_FIRST.compare(best, improved) < 0 ? improved(best) : best;
    }

    private Proposal firstFit() {
        Proposal best = Draft.propose(market, draft -> Filling.CHEAPEST.complete(draft, market));
        if (!best.nodes().isEmpty() && best.steps().size() < pods) {
            for (Filling filling : List.of(Filling.ROOMIEST, Filling.LARGEST)) {
                best = best.orBetter(Draft.propose(market, draft -> filling.complete(draft, market)));
            }
        }
        return best;
    }

    private long costOf(GroupEstimate alone) {
        return market.offerOf(alone.group(), alone.newNodes().head()).cost * alone.nodes();
    }

    private Proposal improved(Proposal proposal) {
        Model model = new Model(market, proposal);
        List<Load> cheaper = new MixSearch(model).improve();
        return Load.cost(cheaper) < Load.cost(model.loads())
                ? proposal.orBetter(Realisation.of(model, cheaper))
                : proposal;
    }

    private Proposal balanced(Proposal proposal) {
        Model model = new Model(market, proposal);
        List<Load> even = Balance.of(model);
        if (even.stream()
                .map(Load::offer)
                .toList()
                .equals(model.loads().stream().map(Load::offer).toList())) {
            return proposal;
        }
        return Realisation.of(model, even).orBetter(proposal);
    }
}
