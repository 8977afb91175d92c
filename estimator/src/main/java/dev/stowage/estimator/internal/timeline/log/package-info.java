/** A run's clock, and what it writes down about pods and nodes. Not part of the API. */
@NullMarked
package dev.stowage.estimator.internal.timeline.log;

import org.jspecify.annotations.NullMarked;
