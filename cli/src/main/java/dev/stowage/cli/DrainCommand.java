package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.DrainAnswer;
import dev.stowage.estimator.drain.Drainer;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.Set;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "drain",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {"Can these nodes go?", "Those that --node, --selector and --group choose go together."},
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage drain cluster.yaml --each",
            "  stowage drain cluster.yaml --selector eks.amazonaws.com/nodegroup=general --fail-on-unplaced",
            "  stowage drain cluster.yaml --consolidate -o html > drain.html"
        })
final class DrainCommand extends Question {
    @Mixin
    NodeOptions nodes = new NodeOptions();

    @Option(
            names = "--each",
            description = "Tries each node alone: those named or selected, or else all. The default when none is.")
    boolean each;

    @Option(
            names = "--consolidate",
            description = "Finds a set of nodes that can go together: among those named or selected, or else all.")
    boolean consolidate;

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
        NodeGroups found = groupsOf(nodes.groups);
        Drainer drainer = new Drainer(eviction.applyTo(settings()).withExpendablePodsPriorityCutoff(priorityCutoff));
        if (nodes.narrow() && !each && !consolidate) {
            return new DrainAnswer(
                    drainer.together(cluster, nodes.someIn(cluster, found, loss())), DrainAnswer.Mode.TOGETHER, found);
        }
        Set<String> names = nodes.in(cluster, found, loss());
        Predicate<NodeInfo> chosen = node -> names.contains(node.name());
        return consolidate
                ? new DrainAnswer(drainer.consolidate(cluster, found, chosen), DrainAnswer.Mode.CONSOLIDATE, found)
                : new DrainAnswer(drainer.each(cluster, chosen), DrainAnswer.Mode.EACH, found);
    }
}
