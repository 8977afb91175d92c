/** The autoscaler's decision, which {@code simulate} drives on a virtual clock and {@code autoscale} on a live cluster. Start at {@link dev.stowage.estimator.internal.autoscaler.Decider}. */
@NullMarked
package dev.stowage.estimator.internal.autoscaler;

import org.jspecify.annotations.NullMarked;
