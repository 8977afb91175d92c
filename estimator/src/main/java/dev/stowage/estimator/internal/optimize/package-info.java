/**
 * The search behind an optimisation. {@code Baseline} is the cluster today, and {@code AllowedOfferings} what may be bought.
 * {@code StepSearch} picks sets of nodes, {@code ReplacementPlanner} finds the cheapest way to do without each, and
 * {@code SteppedCluster} turns a replacement into steps if it is safe. {@code Searches} runs them.
 */
@NullMarked
package dev.stowage.estimator.internal.optimize;

import org.jspecify.annotations.NullMarked;
