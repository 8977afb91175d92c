/** Orders new nodes into waves, so that kube-scheduler's own choices bind the pods that they are bought for. */
@NullMarked
package dev.stowage.estimator.internal.waves;

import org.jspecify.annotations.NullMarked;
