/** Immutable values for volumes, their claims and their classes. All are safe to share between threads. */
@NullMarked
package dev.stowage.snapshot.storage;

import org.jspecify.annotations.NullMarked;
