/** Changes to a cluster, to be made before a question is asked of it. */
@NullMarked
package dev.stowage.estimator.changes;

import org.jspecify.annotations.NullMarked;
