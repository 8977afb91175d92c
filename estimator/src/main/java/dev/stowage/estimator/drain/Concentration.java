package dev.stowage.estimator.drain;

import dev.stowage.snapshot.model.Owner;

/**
 * A workload that spans several nodes or zones today, and that a drain would leave on one node or in one zone.
 *
 * @param place the name of that node or zone
 */
public record Concentration(String namespace, Owner workload, Scope scope, String place) {
    /** What all the pods would share. One node is reported in place of its zone. */
    public enum Scope {
        NODE,
        ZONE
    }
}
