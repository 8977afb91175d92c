/** Loads a {@link dev.stowage.snapshot.input.Cluster} from files or from fabric8 objects. */
@NullMarked
package dev.stowage.snapshot.input;

import org.jspecify.annotations.NullMarked;
