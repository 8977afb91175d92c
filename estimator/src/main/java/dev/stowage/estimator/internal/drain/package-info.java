/**
 * What drains, upgrades, optimisations and the autoscaler share: the rules that keep a node, the spending of disruption
 * budgets, and the moving of evicted pods. Start with {@link dev.stowage.estimator.internal.drain.EvictionRules}.
 */
@NullMarked
package dev.stowage.estimator.internal.drain;

import org.jspecify.annotations.NullMarked;
