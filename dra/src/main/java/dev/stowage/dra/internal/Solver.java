package dev.stowage.dra.internal;

import dev.stowage.dra.AllocationOutcome;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.SliceContent;
import java.util.List;

/** Takes stock of a node, resolves the requests against it, and searches. Safe for several threads. */
public final class Solver {
    private final SelectorCache selectors = new SelectorCache();
    private final Memo<List<SliceContent>, PoolShape> shapes = new Memo<>(1 << 14, PoolShape::new);
    private final long stepBudget;

    public Solver(long stepBudget) {
        this.stepBudget = stepBudget;
    }

    public AllocationOutcome solve(Site site, List<ClaimInfo> claims) {
        try {
            Inventory inventory = inventory(site);
            List<Slot> slots = slots(inventory, claims);
            Search.Style style = Quirks.apply(slots) ? Search.Style.STEP_BY_STEP : Search.Style.WITH_SHORTCUTS;
            Search search = new Search(slots, style, stepBudget);
            // Going step by step can take very long to fail, so it is left for claims that have a chance.
            if ((style == Search.Style.WITH_SHORTCUTS || hasSolution(site, Quirks.relax(claims, slots)))
                    && search.run()) {
                return new AllocationOutcome.Allocated(Results.of(site, claims, search.picks()));
            }
            String reason = inventory.hasInvalidPool()
                    ? "invalid resource pools were encountered"
                    : "cannot allocate all claims";
            return new AllocationOutcome.Unavailable(reason, () -> new Explanation(this, site).of(claims));
        } catch (Stop stop) {
            return stop.outcome();
        }
    }

    /** Whether relaxed claims have a solution, be it one that the scheduler misses. */
    boolean hasSolution(Site site, List<ClaimInfo> relaxed) {
        return new Search(slots(inventory(site), relaxed), Search.Style.WITH_SHORTCUTS, stepBudget).run();
    }

    Inventory inventory(Site site) {
        return new Inventory(site, Pool.reachableFrom(site, shapes));
    }

    List<Slot> slots(Inventory inventory, List<ClaimInfo> claims) {
        return Slot.of(claims, inventory, selectors);
    }
}
