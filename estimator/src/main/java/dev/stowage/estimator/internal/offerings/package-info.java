/** What can be bought, before any pod is placed: which offerings are worth a look, what they cost, and what limits them. */
@NullMarked
package dev.stowage.estimator.internal.offerings;

import org.jspecify.annotations.NullMarked;
