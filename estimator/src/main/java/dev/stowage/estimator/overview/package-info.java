/** What a cluster has, costs and leaves idle. Start with {@link dev.stowage.estimator.overview.Overview}. */
@NullMarked
package dev.stowage.estimator.overview;

import org.jspecify.annotations.NullMarked;
