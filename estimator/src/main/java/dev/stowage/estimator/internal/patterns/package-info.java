/** Packing by patterns: column generation, then rounding. It sees only numbers, so what it proposes must still pass the filters. Not part of the public API. */
@NullMarked
package dev.stowage.estimator.internal.patterns;

import org.jspecify.annotations.NullMarked;
