package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.ExplainAnswer;
import dev.stowage.simulator.explain.Explainer;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "explain",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Why is each pod pending?",
        footerHeading = "%nExamples:%n",
        footer = {"  stowage explain cluster.yaml", "  stowage explain cluster.yaml --pod shop/web-1 -o json"})
final class ExplainCommand extends Question {
    @Option(names = "--pod", paramLabel = "NS/NAME", description = "Only this pod. May be repeated.")
    List<String> pods = new ArrayList<>();

    @Option(
            names = "--group-label",
            hidden = true,
            description = "Accepted so that all commands can share their flags.")
    @Nullable
    String groupLabel;

    @Override
    Answer answer(Cluster cluster) {
        Set<ObjectKey> wanted = pods.stream()
                .map(name -> pendingPod(cluster, ObjectKey.parse(name)))
                .collect(Collectors.toSet());
        return new ExplainAnswer(new Explainer(scheduler.runner())
                .explain(cluster, pod -> wanted.isEmpty() || wanted.contains(pod.key())));
    }

    private static ObjectKey pendingPod(Cluster cluster, ObjectKey key) {
        List<String> waiting = Stream.concat(cluster.pendingPods().stream(), cluster.gatedPods().stream())
                .map(PodInfo::toString)
                .toList();
        if (waiting.contains(key.toString())) {
            return key;
        }
        throw new InputException(cluster.state().nodes().stream()
                .filter(node -> node.pod(key).isPresent())
                .findFirst()
                .map(node -> "--pod: " + key + " is not pending; it is on the node " + node.name())
                .orElseGet(() ->
                        "--pod: there is no pending pod " + key + Suggestions.didYouMean(key.toString(), waiting)));
    }
}
