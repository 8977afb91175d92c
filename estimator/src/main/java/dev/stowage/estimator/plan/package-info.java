/** Which groups should grow, by how much, and at what cost. Start with {@link dev.stowage.estimator.plan.Planner}. */
@NullMarked
package dev.stowage.estimator.plan;

import org.jspecify.annotations.NullMarked;
