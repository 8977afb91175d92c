/** What the API server adds to a new pod, and when it refuses one. Not part of the API. */
@NullMarked
package dev.stowage.snapshot.internal.admission;

import org.jspecify.annotations.NullMarked;
