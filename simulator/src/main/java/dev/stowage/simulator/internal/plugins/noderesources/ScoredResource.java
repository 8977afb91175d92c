package dev.stowage.simulator.internal.plugins.noderesources;

import dev.stowage.snapshot.model.Resources;
import java.util.List;

/** A resource that counts in a score, with its weight among the others. */
public record ScoredResource(String name, int weight) {
    /** CPU and memory, alike. */
    public static final List<ScoredResource> DEFAULT =
            List.of(new ScoredResource(Resources.CPU, 1), new ScoredResource(Resources.MEMORY, 1));
}
