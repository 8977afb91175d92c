package dev.stowage.cli;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which node groups to consider. */
final class GroupOptions {
    @Option(names = "--group", paramLabel = "NAME", description = "Only this node group. May be repeated.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--group-label",
            paramLabel = "KEY",
            description = "The node label that names a pool, if it is none of the well-known ones.")
    @Nullable
    String label;

    NodeGroups of(Cluster cluster) {
        String key = label;
        if (key != null
                && cluster.declarations("NodeGroup").isEmpty()
                && cluster.state().nodes().stream()
                        .noneMatch(node -> node.labels().has(key))) {
            List<String> known = cluster.state().nodes().stream()
                    .flatMap(node -> node.labels().toMap().keySet().stream())
                    .distinct()
                    .toList();
            throw new InputException(
                    "--group-label: no node has the label \"" + key + "\"" + Suggestions.didYouMean(key, known));
        }
        NodeGroups groups = key == null ? NodeGroups.of(cluster) : NodeGroups.byLabel(cluster, key);
        return names.isEmpty() ? groups : groups.only(names);
    }
}
