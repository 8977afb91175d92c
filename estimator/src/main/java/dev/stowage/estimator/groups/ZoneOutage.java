package dev.stowage.estimator.groups;

import dev.stowage.snapshot.input.Cluster;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;

/** Takes zones that are down away from node groups. */
public final class ZoneOutage {
    private ZoneOutage() {}

    /** The groups, as found in {@code cluster}, without their templates in these zones. One that has no other is left out, with a warning. */
    public static NodeGroups in(Seq<String> zones, NodeGroups groups, Cluster cluster) {
        Vector<NodeGroup> left = Vector.empty();
        Vector<String> warnings = groups.warnings();
        for (NodeGroup group : groups.all()) {
            Vector<NodeTemplate> templates = group.templates()
                    .filter(template -> template.zone().filter(zones::contains).isEmpty());
            if (templates.isEmpty()) {
                warnings = warnings.append("group " + group.name() + " is left out, since it is only in "
                        + group.templates()
                                .map(template -> template.zone().orElseThrow())
                                .mkString(" and "));
            } else {
                left = left.append(new NodeGroup(
                        group.name(),
                        new GroupSettings(
                                group.minSize(),
                                group.maxSize(),
                                group.pricePerHour(),
                                group.priority(),
                                group.startupTime()),
                        cluster.state().nodes().stream()
                                .filter(node -> group.contains(node.spec()))
                                .toList(),
                        templates.toJavaList()));
            }
        }
        return new NodeGroups(left, warnings);
    }
}
