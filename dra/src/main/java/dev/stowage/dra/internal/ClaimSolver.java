package dev.stowage.dra.internal;

import dev.stowage.dra.AllocationOutcome;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceRequest;
import dev.stowage.snapshot.devices.SliceContent;
import java.util.List;

/** Takes stock of a node, resolves the requests against it, and searches. Safe for several threads. */
public final class ClaimSolver {
    public static final long DEFAULT_STEP_BUDGET = 5_000_000;

    private final SelectorCache selectors = new SelectorCache();
    private final Memo<List<SliceContent>, PoolShape> shapes = new Memo<>(1 << 14, PoolShape::new);
    private final ExhaustedPools exhausted = new ExhaustedPools();
    private final long stepBudget;

    public ClaimSolver(long stepBudget) {
        this.stepBudget = stepBudget;
    }

    /** The dimensions that some pod has a demand in. The node's slices are in its view. */
    public List<DeviceDimension> dimensions(NodeDevices node, List<DeviceDimensions.Demand> pods) {
        return new DeviceDimensions(this, node, pods).all();
    }

    public AllocationOutcome solve(NodeDevices node, List<ClaimInfo> claims) {
        try {
            ReachableDevices reachable = considerTakenDevices(claims)
                    ? reachable(node)
                    : exhausted.othersFor(node, each -> ResourcePool.reachableFrom(each, shapes));
            List<ResolvedRequest> slots = slots(reachable, claims);
            DeviceSearch.Style style = styleFor(node, slots);
            DeviceSearch search = new DeviceSearch(slots, style, stepBudget);
            // Going step by step can take very long to fail, so it is left for claims that have a chance.
            if ((style == DeviceSearch.Style.WITH_SHORTCUTS || hasSolution(node, AllocatorFaults.relax(claims, slots)))
                    && search.run()) {
                return new AllocationOutcome.Allocated(AllocationResults.of(node, claims, search.picks()));
            }
            String reason = reachable.hasInvalidPool()
                    ? "invalid resource pools were encountered"
                    : "cannot allocate all claims";
            return new AllocationOutcome.Unavailable(reason, () -> new RefusalDetails(this, node).of(claims));
        } catch (SearchStopped stop) {
            return stop.outcome();
        }
    }

    private static boolean considerTakenDevices(List<ClaimInfo> claims) {
        for (ClaimInfo claim : claims) {
            for (DeviceRequest request : claim.spec().requests()) {
                for (DeviceRequest.Alternative alternative : request.alternatives()) {
                    if (ResolvedAlternative.considersTakenDevices(alternative)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static DeviceSearch.Style styleFor(NodeDevices node, List<ResolvedRequest> slots) {
        if (!AllocatorFaults.apply(node, slots)) {
            return DeviceSearch.Style.WITH_SHORTCUTS;
        }
        return AllocatorFaults.losesCounters(node)
                ? DeviceSearch.Style.LOSING_COUNTERS
                : DeviceSearch.Style.STEP_BY_STEP;
    }

    /** Whether relaxed claims have a solution, be it one that the scheduler misses. */
    boolean hasSolution(NodeDevices node, List<ClaimInfo> relaxed) {
        return new DeviceSearch(slots(reachable(node), relaxed), DeviceSearch.Style.WITH_SHORTCUTS, stepBudget).run();
    }

    ReachableDevices reachable(NodeDevices node) {
        return ReachableDevices.all(node, ResourcePool.reachableFrom(node, shapes));
    }

    List<ResolvedRequest> slots(ReachableDevices reachable, List<ClaimInfo> claims) {
        return ResolvedRequest.of(claims, reachable, selectors);
    }
}
