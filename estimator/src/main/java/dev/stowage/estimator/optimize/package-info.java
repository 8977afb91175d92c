/** The cheapest cluster for the pods that run, and safe steps to it. Start with {@link dev.stowage.estimator.optimize.Optimizer}. */
@NullMarked
package dev.stowage.estimator.optimize;

import org.jspecify.annotations.NullMarked;
