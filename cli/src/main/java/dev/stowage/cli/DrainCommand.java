package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.DrainAnswer;
import dev.stowage.estimator.changes.NodeSelection;
import dev.stowage.estimator.drain.Drainer;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "drain",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Can these nodes go?",
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage drain cluster.yaml --each",
            "  stowage drain cluster.yaml --selector eks.amazonaws.com/nodegroup=general --fail-on-unplaced",
            "  stowage drain cluster.yaml --consolidate -o html > drain.html"
        })
final class DrainCommand extends Question {
    @Option(
            names = "--node",
            paramLabel = "NAME",
            split = ",",
            description = "Drains this node, together with any others named. May be repeated.")
    List<String> nodes = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Drains the nodes with these labels together.")
    @Nullable
    String selector;

    @Option(
            names = "--each",
            description = "Tries each node alone: those named or selected, or else all. The default when none is.")
    boolean each;

    @Option(
            names = "--consolidate",
            description = "Finds a set of nodes that can go together: among those named or selected, or else all.")
    boolean consolidate;

    @Mixin
    GroupOptions groups = new GroupOptions();

    @Mixin
    EvictionOptions eviction = new EvictionOptions();

    @Option(
            names = "--expendable-pods-priority-cutoff",
            paramLabel = "N",
            description = "Pods of a lower priority need no new place.")
    int priorityCutoff = Integer.MIN_VALUE;

    @Override
    Answer answer(Cluster cluster) {
        if (each && consolidate) {
            throw new InputException("--each and --consolidate are different questions; give one of them");
        }
        Set<String> named = named(cluster);
        NodeGroups found = groupsOf(groups);
        Predicate<NodeInfo> chosen = node -> (named.isEmpty() || named.contains(node.name()))
                && (groups.names.isEmpty() || found.groupOf(node.spec()).isPresent());
        Drainer drainer = eviction.drainer(settings())
                .withExpendablePodsPriorityCutoff(priorityCutoff)
                .afterDisrupting(loss().map(loss -> loss.recreated().appendAll(loss.lost()))
                        .orElse(Vector.empty()));
        if (consolidate) {
            return new DrainAnswer(drainer.consolidate(cluster, found, chosen), DrainAnswer.Mode.CONSOLIDATE, found);
        }
        if (each || (named.isEmpty() && groups.names.isEmpty())) {
            return new DrainAnswer(drainer.each(cluster, chosen), DrainAnswer.Mode.EACH, found);
        }
        List<String> leaving = cluster.state().nodes().stream()
                .filter(chosen)
                .map(NodeInfo::name)
                .toList();
        if (leaving.isEmpty()) {
            throw new InputException("--group: no node to drain is in " + String.join(" or ", groups.names));
        }
        return new DrainAnswer(drainer.together(cluster, leaving), DrainAnswer.Mode.TOGETHER, found);
    }

    private Set<String> named(Cluster cluster) {
        NodeSelection.requireKnown(nodes, cluster);
        Set<String> named = new HashSet<>(nodes);
        if (selector != null) {
            NodeSelection.matching(selector, cluster).forEach(named::add);
        }
        return named;
    }
}
