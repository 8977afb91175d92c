package dev.stowage.estimator.internal;

import dev.stowage.snapshot.model.Resources;

/** CPU, memory and accelerators on one scale, in cores: a core costs about as much as 8 GiB, and an accelerator as 20 cores. */
public final class CoreEquivalents {
    private static final double GIB_PER_CORE = 8;
    private static final double CORES_PER_ACCELERATOR = 20;

    private CoreEquivalents() {}

    public static double of(Resources resources, double accelerators) {
        return resources.milliCpu() / 1000.0
                + resources.memory() / 0x1p30 / GIB_PER_CORE
                + CORES_PER_ACCELERATOR * accelerators;
    }
}
