package dev.stowage.cli;

import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.estimator.changes.NodeSelection;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which nodes a question is about. */
final class NodeOptions {
    @Option(names = "--node", paramLabel = "NAME", split = ",", description = "This node. May be repeated.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "The nodes with these labels.")
    @Nullable
    String selector;

    @Mixin
    GroupOptions groups = new GroupOptions();

    boolean narrow() {
        return !names.isEmpty() || selector != null || !groups.names.isEmpty();
    }

    /** The nodes named or selected, or else all, as far as they are in the groups named. A lost node that is still registered is left out. */
    SortedSet<String> in(Cluster cluster, NodeGroups found, Optional<NodeLoss> loss) {
        NodeSelection.requireKnown(names, cluster);
        Set<String> named = new HashSet<>(names);
        if (selector != null) {
            NodeSelection.matching(selector, cluster).forEach(named::add);
        }
        Set<String> unreachable =
                loss.map(lost -> lost.unreachable().toJavaSet()).orElse(Set.of());
        return cluster.state().nodes().stream()
                .filter(node -> named.isEmpty() || named.contains(node.name()))
                .filter(node ->
                        groups.names.isEmpty() || found.groupOf(node.spec()).isPresent())
                .map(NodeInfo::name)
                .filter(name -> !unreachable.contains(name))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** As {@link #in}, for a question that makes no sense without a node. */
    SortedSet<String> someIn(Cluster cluster, NodeGroups found, Optional<NodeLoss> loss) {
        SortedSet<String> chosen = in(cluster, found, loss);
        if (chosen.isEmpty()) {
            throw new InputException(
                    groups.names.isEmpty()
                            ? "there is no node to drain"
                            : "--group: no node to drain is in " + String.join(" or ", groups.names));
        }
        return chosen;
    }
}
