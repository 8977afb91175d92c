/** The cheapest mix of nodes for some pods, sought by arithmetic alone. It knows no snapshot and no filter. */
@NullMarked
package dev.stowage.estimator.internal.mix;

import org.jspecify.annotations.NullMarked;
