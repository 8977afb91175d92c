/** Packs classes of pods onto nodes. Not part of the public API. */
@NullMarked
package dev.stowage.estimator.internal.packing;

import org.jspecify.annotations.NullMarked;
