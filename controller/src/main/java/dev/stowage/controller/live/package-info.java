/** A snapshot that follows a cluster. Start with {@link dev.stowage.controller.live.ClusterWatch}. */
@NullMarked
package dev.stowage.controller.live;

import org.jspecify.annotations.NullMarked;
