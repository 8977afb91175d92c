/** The ways to drive the packer towards few or cheap nodes, for one group or across all. */
@NullMarked
package dev.stowage.estimator.internal.search;

import org.jspecify.annotations.NullMarked;
