package dev.stowage.snapshot.input;

/** One end of the range in which a HorizontalPodAutoscaler or a KEDA ScaledObject keeps a workload. */
public enum HpaBound {
    MIN,
    MAX
}
