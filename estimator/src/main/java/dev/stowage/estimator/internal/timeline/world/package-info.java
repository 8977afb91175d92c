/** The simulated cluster: its pods, nodes and autoscaler, and the run that moves them. Not part of the API. */
@NullMarked
package dev.stowage.estimator.internal.timeline.world;

import org.jspecify.annotations.NullMarked;
