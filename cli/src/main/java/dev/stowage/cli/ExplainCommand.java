package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.ExplainAnswer;
import dev.stowage.simulator.explain.Explainer;
import dev.stowage.simulator.explain.Explanation;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "explain",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Why is each pod pending?",
        footerHeading = "%nExamples:%n",
        footer = {"  stowage explain cluster.yaml", "  stowage explain cluster.yaml --pod shop/web-1 -o json"})
final class ExplainCommand extends Question {
    @Option(
            names = "--pod",
            paramLabel = "NS/NAME",
            description = "Only this pod, or this workload's pods, in full. May be repeated.")
    List<String> pods = new ArrayList<>();

    @Option(
            names = {"-v", "--verbose"},
            description = "Says why every node refuses each pod, and not only the nodes that came closest.")
    boolean verbose;

    @Mixin
    IgnoredGroupOptions groups = new IgnoredGroupOptions();

    @Override
    Answer answer(Cluster cluster) {
        Set<ObjectKey> wanted = pods.stream()
                .flatMap(name -> pendingPods(cluster, ObjectKey.parse(name)))
                .collect(Collectors.toSet());
        Explanation explanation = new Explainer(
                        settings().scheduler(), settings().progress())
                .explain(cluster, pod -> wanted.isEmpty() || wanted.contains(pod.key()));
        return new ExplainAnswer(explanation, verbose || !pods.isEmpty());
    }

    /** The pod of this name, or else the pods of the workload of this name. */
    private static Stream<ObjectKey> pendingPods(Cluster cluster, ObjectKey key) {
        Vector<PodInfo> unbound = Vector.ofAll(cluster.pendingPods()).appendAll(cluster.gatedPods());
        Vector<PodInfo> named = unbound.filter(pod -> pod.key().equals(key))
                .orElse(() -> unbound.filter(pod -> pod.namespace().equals(key.namespace())
                        && pod.workload().name().equals(key.name())));
        if (!named.isEmpty()) {
            return named.toJavaStream().map(PodInfo::key);
        }
        List<String> waiting = unbound.map(PodInfo::toString).toJavaList();
        throw new InputException(cluster.state().nodes().stream()
                .filter(node -> node.pod(key).isPresent())
                .findFirst()
                .map(node -> "--pod: " + key + " is not pending; it is on the node " + node.name())
                .orElseGet(() ->
                        "--pod: there is no pending pod " + key + Suggestions.didYouMean(key.toString(), waiting)));
    }
}
