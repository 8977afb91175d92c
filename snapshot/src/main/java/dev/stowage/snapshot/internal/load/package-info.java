/** The bulk loader, which builds a cluster from all its objects at once. Not part of the API. */
@NullMarked
package dev.stowage.snapshot.internal.load;

import org.jspecify.annotations.NullMarked;
