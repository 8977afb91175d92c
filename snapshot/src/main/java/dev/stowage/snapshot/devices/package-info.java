/** Claims, slices and classes of Dynamic Resource Allocation, as immutable values that any thread may share. */
@NullMarked
package dev.stowage.snapshot.devices;

import org.jspecify.annotations.NullMarked;
