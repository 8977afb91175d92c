/** The forkable {@link dev.stowage.snapshot.ClusterSnapshot}, its stores and its incremental indexes. */
@NullMarked
package dev.stowage.snapshot;

import org.jspecify.annotations.NullMarked;
