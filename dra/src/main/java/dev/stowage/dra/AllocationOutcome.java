package dev.stowage.dra;

import dev.stowage.snapshot.devices.Allocation;
import java.util.List;
import java.util.function.Supplier;

/** What came of looking for devices for a pod's claims on one node. Immutable. */
public sealed interface AllocationOutcome {
    /** Every claim can be met: one allocation for each, in the order of the claims. */
    record Allocated(List<Allocation> allocations) implements AllocationOutcome {}

    /**
     * The claims cannot all be met.
     *
     * @param reason the scheduler's own words
     * @param details works out, when it is called, which request or constraint is at fault and who holds the devices
     */
    record Unavailable(String reason, Supplier<List<String>> details) implements AllocationOutcome {}

    /** Something is wrong with a claim or class, such as a selector that fails. The scheduler would report an error. */
    record Failed(String message) implements AllocationOutcome {}

    /** There is no answer: the search ran out of steps, or a selector needs what Stowage lacks. */
    record Undecided(String message) implements AllocationOutcome {}
}
