package dev.stowage.estimator.internal.packing;

/** A way to pack one group's nodes. It leaves the problem's snapshot as it found it. */
public interface PackingStrategy {
    Packed pack(PackingProblem problem);
}
