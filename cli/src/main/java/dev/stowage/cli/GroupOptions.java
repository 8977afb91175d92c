package dev.stowage.cli;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceCatalogue;
import dev.stowage.estimator.groups.GroupFinder;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which node groups to consider, and what their machines are and cost. */
final class GroupOptions {
    @Option(names = "--group", paramLabel = "NAME", description = "Only this node group. May be repeated.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--group-label",
            paramLabel = "KEY",
            description = "The node label that names a pool, if it is none of the well-known ones.")
    @Nullable
    String label;

    @Option(
            names = {"--catalogue", "--catalog"},
            paramLabel = "FILE",
            description =
                    "Instance types and prices, as CSV or as the AWS command line prints them. They override the built-in list prices. May be repeated.")
    List<Path> catalogues = new ArrayList<>();

    @Option(
            names = "--cloud",
            paramLabel = "NAME",
            description = "aws, gcp or azure. For an input without node groups, buys nodes of that cloud's types.")
    @Nullable
    Cloud cloud;

    @Option(
            names = "--startup-taint",
            paramLabel = "KEY",
            description = "A taint that a node has only while it starts. May be repeated.")
    List<String> startupTaints = new ArrayList<>();

    @Option(
            names = "--status-taint",
            paramLabel = "KEY",
            description = "A taint that tells of one node's state, and that new nodes do not have. May be repeated.")
    List<String> statusTaints = new ArrayList<>();

    private @Nullable GroupFinder finder;

    NodeGroups of(Cluster cluster) {
        return chosen(all(cluster));
    }

    NodeGroups all(Cluster cluster) {
        checkLabel(cluster);
        return finder().find(cluster);
    }

    NodeGroups chosen(NodeGroups groups) {
        return names.isEmpty() ? groups : groups.only(names);
    }

    /** The catalogues are read once, since a file may be a pipe. */
    GroupFinder finder() {
        if (finder == null) {
            InstanceCatalogue catalogue = InstanceCatalogue.builtIn();
            for (Path file : catalogues) {
                catalogue = catalogue.with(file);
            }
            GroupFinder made = NodeGroups.finder()
                    .withCatalogue(catalogue)
                    .withStartupTaints(startupTaints)
                    .withStatusTaints(statusTaints);
            made = label == null ? made : made.withLabel(label);
            finder = cloud == null ? made : made.withCloud(cloud);
        }
        return finder;
    }

    private void checkLabel(Cluster cluster) {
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
    }
}
