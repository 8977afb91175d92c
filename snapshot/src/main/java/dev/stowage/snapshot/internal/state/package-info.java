/** A cluster's state, at one moment and under changes. Not part of the API. */
@NullMarked
package dev.stowage.snapshot.internal.state;

import org.jspecify.annotations.NullMarked;
