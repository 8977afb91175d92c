package dev.stowage.controller.accuracy;

import dev.stowage.simulator.explain.PodExplanation;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What became of a pod.
 *
 * @param message the first sentence of the failure message; empty if the pod fits somewhere
 */
record Outcome(Optional<String> node, Optional<String> message) {
    private static final Pattern FIRST_SENTENCE =
            Pattern.compile("(0/\\d+ nodes are available: )(.*?)\\.( .*)?", Pattern.DOTALL);
    private static final Pattern NAMED_TAINT = Pattern.compile("(\\d+) node\\(s\\) had untolerated taint \\{.*}");

    /** What the real scheduler has made of the pod, if it has tried it yet. */
    static Optional<Outcome> of(Pod pod) {
        if (pod.getSpec().getNodeName() != null) {
            return Optional.of(new Outcome(Optional.of(pod.getSpec().getNodeName()), Optional.empty()));
        }
        return pod.getStatus().getConditions().stream()
                .filter(condition -> condition.getType().equals("PodScheduled")
                        && condition.getStatus().equals("False"))
                .findFirst()
                .map(condition -> new Outcome(Optional.empty(), Optional.of(inTheWordsOf136(condition.getMessage()))));
    }

    /** Kubernetes 1.34 names the taint in its reason, and 1.36 does not. */
    private static String inTheWordsOf136(String message) {
        Matcher sentence = FIRST_SENTENCE.matcher(message);
        if (!sentence.matches()) {
            return message;
        }
        List<String> reasons = new ArrayList<>();
        int tainted = 0;
        for (String reason : sentence.group(2).split(", (?=\\d+ )", -1)) {
            Matcher taint = NAMED_TAINT.matcher(reason);
            if (taint.matches()) {
                tainted += Integer.parseInt(taint.group(1));
            } else {
                reasons.add(reason);
            }
        }
        if (tainted > 0) {
            reasons.add(tainted + " node(s) had untolerated taint(s)");
        }
        return sentence.group(1) + reasons.stream().sorted().collect(Collectors.joining(", ")) + ".";
    }

    /** The node that the scheduler chose must be one of those that Stowage says fit. */
    boolean agreesWith(PodExplanation ours) {
        return message.equals(ours.message()) && node.map(ours.fits()::contains).orElse(true);
    }
}
