package dev.stowage.dra.internal;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Something that pods use up on a node: for any pods that fit it together, the demands sum to at most the capacity. */
public final class DeviceDimension {
    private final String name;
    private final long capacity;
    private final long[] demands;

    DeviceDimension(String name, long capacity, long[] demands) {
        this.name = name;
        this.capacity = capacity;
        this.demands = demands;
    }

    /** A driver, alone for the number of its devices, or with the subset, counter or capacity that is meant. */
    public String name() {
        return name;
    }

    /** What is free on the node. */
    public long capacity() {
        return capacity;
    }

    /** A copy of what each pod takes at least, in the order in which the pods were given. */
    public long[] demands() {
        return demands.clone();
    }

    /** Whether all pods that respect this dimension respect the other too. */
    boolean implies(DeviceDimension other) {
        return capacity <= other.capacity
                && IntStream.range(0, demands.length).allMatch(i -> demands[i] >= other.demands[i]);
    }

    @Override
    public String toString() {
        return name + " " + capacity + " " + Arrays.toString(demands);
    }
}
