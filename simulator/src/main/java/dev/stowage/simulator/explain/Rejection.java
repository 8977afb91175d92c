package dev.stowage.simulator.explain;

import io.vavr.collection.Vector;

/**
 * The nodes that one plugin refused for the same reasons.
 *
 * @param reasons the scheduler's own words
 * @param details what the scheduler does not say: the figures and objects at fault
 * @param error true if the plugin failed on these nodes rather than judged them
 */
public record Rejection(
        String plugin, Vector<String> reasons, Vector<String> nodes, Vector<String> details, boolean error) {}
