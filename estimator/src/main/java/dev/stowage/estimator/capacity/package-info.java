/** How many more pods of a kind fit today's nodes. Start with {@link dev.stowage.estimator.capacity.CapacityCounter}. */
@NullMarked
package dev.stowage.estimator.capacity;

import org.jspecify.annotations.NullMarked;
