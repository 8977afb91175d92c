/** How many nodes of each group would fit the pending pods. Start with {@link dev.stowage.estimator.BinpackingNodeEstimator}. */
@NullMarked
package dev.stowage.estimator;

import org.jspecify.annotations.NullMarked;
