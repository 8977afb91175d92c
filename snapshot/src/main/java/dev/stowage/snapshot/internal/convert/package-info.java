/** Turns fabric8 objects into Stowage's values, applying defaults and validating. Not part of the public API. */
@NullMarked
package dev.stowage.snapshot.internal.convert;

import org.jspecify.annotations.NullMarked;
