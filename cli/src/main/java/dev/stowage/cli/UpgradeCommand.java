package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.UpgradeAnswer;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.upgrade.Upgrader;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "upgrade",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {
            "If these nodes are replaced one after another, does it finish?",
            "Without --node, --selector or --group, all but those of the control plane are."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage upgrade cluster.yaml --group general",
            "  stowage upgrade cluster.yaml --group general --max-surge 0 --fail-on-unplaced"
        })
final class UpgradeCommand extends Question {
    @Mixin
    NodeOptions nodes = new NodeOptions();

    @Option(
            names = "--max-surge",
            paramLabel = "N",
            description = "How many spare nodes the upgrade may add while it runs. 1 by default.")
    int maxSurge = 1;

    @Override
    Answer answer(Cluster cluster) {
        if (maxSurge < 0) {
            throw new InputException("--max-surge: must be zero or more, not " + maxSurge);
        }
        NodeGroups groups = groupsOf(nodes.groups);
        Set<String> names = nodes.someIn(cluster, groups, loss());
        if (!nodes.narrow()) {
            cluster.state().nodes().stream()
                    .filter(EvictionRules::isControlPlane)
                    .forEach(node -> names.remove(node.name()));
        }
        if (names.isEmpty()) {
            throw new InputException(
                    "all the nodes run the control plane; name those to replace with --node or --selector");
        }
        return new UpgradeAnswer(new Upgrader(settings()).withMaxSurge(maxSurge).upgrade(cluster, groups, names));
    }
}
