/** The table of the kinds that Stowage reads, and the conversion of one object. Not part of the API. */
@NullMarked
package dev.stowage.snapshot.internal.kinds;

import org.jspecify.annotations.NullMarked;
