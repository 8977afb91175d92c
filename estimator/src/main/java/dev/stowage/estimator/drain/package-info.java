/** Which nodes can go, and where their pods would move. Start with {@link dev.stowage.estimator.drain.Drainer}. */
@NullMarked
package dev.stowage.estimator.drain;

import org.jspecify.annotations.NullMarked;
