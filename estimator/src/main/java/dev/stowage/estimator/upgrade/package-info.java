/** Whether replacing nodes one after another finishes. Start with {@link dev.stowage.estimator.upgrade.Upgrader}. */
@NullMarked
package dev.stowage.estimator.upgrade;

import org.jspecify.annotations.NullMarked;
