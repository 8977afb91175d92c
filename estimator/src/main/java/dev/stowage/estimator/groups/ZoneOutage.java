package dev.stowage.estimator.groups;

import dev.stowage.snapshot.input.Cluster;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Optional;

/** Takes zones that are down away from node groups. */
public final class ZoneOutage {
    private ZoneOutage() {}

    /** The groups, as found in {@code cluster}, without their templates in these zones. One that has no other is left out, with a warning. */
    public static NodeGroups in(Seq<String> zones, NodeGroups groups, Cluster cluster) {
        Vector<NodeGroup> left = Vector.empty();
        Vector<String> warnings = groups.warnings();
        for (NodeGroup group : groups.all()) {
            Optional<NodeGroup> rest = group.retaining(
                    offering -> offering.zone().filter(zones::contains).isEmpty());
            if (rest.isPresent()) {
                left = left.append(rest.get());
            } else {
                warnings = warnings.append("group " + group.name() + " is left out, since it is only in "
                        + group.offerings()
                                .map(offering -> offering.zone().orElseThrow())
                                .distinct()
                                .mkString(" and "));
            }
        }
        return groups.with(left, warnings);
    }
}
