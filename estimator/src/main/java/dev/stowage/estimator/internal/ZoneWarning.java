package dev.stowage.estimator.internal;

import dev.stowage.estimator.groups.NodeGroup;
import java.util.List;

/** What to tell of a group that is to grow. */
public final class ZoneWarning {
    private ZoneWarning() {}

    /** A warning if the group spans zones, or else none. */
    public static List<String> of(NodeGroup group) {
        int zones = group.templates().size();
        return zones == 1
                ? List.of()
                : List.of(
                        "group " + group.name() + " spans " + zones
                                + " zones; each new node is given a zone that admits its pods, but the cloud may choose another");
    }
}
