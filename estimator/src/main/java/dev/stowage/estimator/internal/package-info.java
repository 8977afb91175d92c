/** Helpers that Stowage's own modules share. Not part of the public API. */
@NullMarked
package dev.stowage.estimator.internal;

import org.jspecify.annotations.NullMarked;
