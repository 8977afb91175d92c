/** What a provider and a kubelet make of an instance type: its labels, size and start-up. */
@NullMarked
package dev.stowage.estimator.internal.machines;

import org.jspecify.annotations.NullMarked;
