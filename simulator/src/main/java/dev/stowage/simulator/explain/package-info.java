/** Why pods are pending. Start with {@link dev.stowage.simulator.explain.Explainer}. */
@NullMarked
package dev.stowage.simulator.explain;

import org.jspecify.annotations.NullMarked;
