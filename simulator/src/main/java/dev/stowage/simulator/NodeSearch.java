package dev.stowage.simulator;

import dev.stowage.simulator.framework.Verdict;
import java.util.Optional;

/**
 * The result of a search for a node. Without a node, the verdict is an error or "not evaluated" if any node gave one,
 * and otherwise the first rejection.
 */
public record NodeSearch(Optional<String> node, Verdict verdict) {}
