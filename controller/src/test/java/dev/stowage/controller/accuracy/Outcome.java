package dev.stowage.controller.accuracy;

import dev.stowage.simulator.explain.PodExplanation;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What became of a pod.
 *
 * @param message the first sentence of the failure message; empty if the pod fits somewhere
 */
record Outcome(Optional<String> node, Optional<String> message) {
    private static final Pattern FIRST_SENTENCE =
            Pattern.compile("(0/\\d+ nodes are available: .*?\\.)( .*)?", Pattern.DOTALL);

    /** What the real scheduler has made of the pod, if it has tried it yet. */
    static Optional<Outcome> of(Pod pod) {
        if (pod.getSpec().getNodeName() != null) {
            return Optional.of(new Outcome(Optional.of(pod.getSpec().getNodeName()), Optional.empty()));
        }
        return pod.getStatus().getConditions().stream()
                .filter(condition -> condition.getType().equals("PodScheduled")
                        && condition.getStatus().equals("False"))
                .findFirst()
                .map(condition -> new Outcome(Optional.empty(), Optional.of(firstSentence(condition.getMessage()))));
    }

    private static String firstSentence(String message) {
        Matcher sentence = FIRST_SENTENCE.matcher(message);
        return sentence.matches() ? sentence.group(1) : message;
    }

    /** The node that the scheduler chose must be one of those with Stowage's top score. */
    boolean agreesWith(PodExplanation ours, Set<String> bestNodes) {
        return message.equals(ours.message())
                && node.map(name -> ours.fits().contains(name) && bestNodes.contains(name))
                        .orElse(true);
    }
}
