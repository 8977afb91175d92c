/** A reference autoscaler on the live snapshot. Start with {@link dev.stowage.controller.autoscaler.Autoscaler}. */
@NullMarked
package dev.stowage.controller.autoscaler;

import org.jspecify.annotations.NullMarked;
