/** Karpenter's objects, reduced to what Stowage reads. */
@NullMarked
package dev.stowage.estimator.internal.karpenter;

import org.jspecify.annotations.NullMarked;
