/** The allocator's search, and the figures about devices that the estimator needs. Not part of the public API. */
@NullMarked
package dev.stowage.dra.internal;

import org.jspecify.annotations.NullMarked;
