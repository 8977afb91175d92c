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
            Search search = new Search(slots, stepBudget);
            if (search.run()) {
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

    Inventory inventory(Site site) {
        return new Inventory(site, Pool.reachableFrom(site, shapes));
    }

    List<Slot> slots(Inventory inventory, List<ClaimInfo> claims) {
        return Slot.of(claims, inventory, selectors);
    }
}
