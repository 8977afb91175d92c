package dev.stowage.controller.live;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import io.vavr.Lazy;

/** A live cluster at one moment. Immutable, and safe to share between threads. */
public final class LiveView {
    private final Cluster cluster;
    private final Lazy<NodeGroups> groups;
    private final long revision;

    LiveView(Cluster cluster, Lazy<NodeGroups> groups, long revision) {
        this.revision = revision;
        this.cluster = cluster;
        this.groups = groups;
    }

    /** Its nodes are in the order in which they were first seen. It has a warning for each object that could not be read, and no other. */
    public Cluster cluster() {
        return cluster;
    }

    /**
     * The node groups. Views share one instance for as long as nothing that groups depend on changes.
     *
     * @throws InputException for a declaration that is not valid
     */
    public NodeGroups groups() {
        return groups.get();
    }

    /** Differs between two views of one snapshot if anything has changed between them. */
    public long revision() {
        return revision;
    }
}
