/** Compact immutable values for pods, nodes and what they are made of. All are safe to share between threads. */
@NullMarked
package dev.stowage.snapshot.model;

import org.jspecify.annotations.NullMarked;
