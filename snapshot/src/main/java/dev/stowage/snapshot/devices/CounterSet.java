package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.Quantity;
import java.util.SortedMap;

/** Named amounts: those that a pool's partitions share, or those that one partition takes from them. */
public record CounterSet(String name, SortedMap<String, Quantity> counters) {
    public CounterSet {
        counters = Sorted.copyOf(counters);
    }
}
