/** Plays a cluster forward on a virtual clock, with its scheduler, workload controllers and autoscaler. Start at {@link ClusterSimulator}. */
@NullMarked
package dev.stowage.estimator.timeline;

import org.jspecify.annotations.NullMarked;
