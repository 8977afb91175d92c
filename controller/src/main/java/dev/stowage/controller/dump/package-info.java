/** Saves a cluster in a form that can be shared. Start with {@link dev.stowage.controller.dump.ClusterDump}. */
@NullMarked
package dev.stowage.controller.dump;

import org.jspecify.annotations.NullMarked;
