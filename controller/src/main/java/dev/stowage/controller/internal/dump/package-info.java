/** Saves a cluster in a form that can be shared. Start with {@link dev.stowage.controller.internal.dump.ClusterDump}. */
@NullMarked
package dev.stowage.controller.internal.dump;

import org.jspecify.annotations.NullMarked;
