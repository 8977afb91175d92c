/**
 * The parts of a drain that {@code drain}, {@code upgrade}, {@code optimize} and the autoscaler share.
 *
 * <p>{@code EvictionRules} says which pods leave a node and what forbids it. {@code Rehearsal} says whether they find
 * other nodes, and chooses how to find out:
 *
 * <ul>
 *   <li>{@code PackedMoves} asks the packer whether there is room at all, and {@code ExhaustiveMoves} settles the small
 *       cases in which first-fit finds none.
 *   <li>{@code ScheduledMoves} plays the scheduler's own choices, in a very large drain among the {@code EmptiestNodes}.
 *   <li>{@code AmpleRoom} proves, where it can, that no play could fail.
 * </ul>
 */
@NullMarked
package dev.stowage.estimator.internal.drain;

import org.jspecify.annotations.NullMarked;
