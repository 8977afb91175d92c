package dev.stowage.dra;

import dev.stowage.dra.internal.ClaimSolver;
import dev.stowage.dra.internal.NodeDevices;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceView;
import dev.stowage.snapshot.model.Labels;
import java.util.List;

/**
 * Finds devices for all of a pod's claims together, as the scheduler of the view's version does: it takes the first
 * solution in the order of claims, requests, pools, slices and devices.
 *
 * <p>The cost of a call depends on the devices that the node can reach, not on the cluster. An instance remembers
 * compiled selectors and their results, so keep it; it is safe for several threads.
 */
public final class DeviceAllocator {
    private final ClaimSolver solver;

    public DeviceAllocator() {
        this(ClaimSolver.DEFAULT_STEP_BUDGET);
    }

    /** An allocator that answers {@link AllocationOutcome.Undecided} once it has looked at a device this often. */
    public DeviceAllocator(long stepBudget) {
        if (stepBudget <= 0) {
            throw new IllegalArgumentException("the step budget must be positive, not " + stepBudget);
        }
        this.solver = new ClaimSolver(stepBudget);
    }

    /**
     * Looks for devices, and changes nothing.
     *
     * @param devices is read again if the details of a refusal are asked for, so it should be immutable
     * @param claims claims that are not allocated yet
     */
    public AllocationOutcome allocate(DeviceView devices, String nodeName, Labels nodeLabels, List<ClaimInfo> claims) {
        return solver.solve(new NodeDevices(devices, nodeName, nodeLabels), claims);
    }
}
