package dev.stowage.snapshot.internal.admission;

import dev.stowage.snapshot.internal.convert.PodTotals;
import dev.stowage.snapshot.model.DeclaredResources;
import dev.stowage.snapshot.model.DeclaredResources.Container;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.model.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What webhooks and admission plugins that Stowage cannot run have done to a workload's pods, as one of them shows. New
 * replicas get the same. Nothing that the template asks for is ever taken away, so a pod that was shrunk in place is
 * followed by one of full size.
 *
 * @param template the pod as its template and Stowage's own admission make it
 * @param running the pod as it is
 */
public record Mutations(PodInfo template, PodInfo running) {
    /** Controllers set these for each pod or revision. */
    private static final Pattern OWN_LABEL =
            Pattern.compile(".*(-hash|pod-name|pod-index|completion-index|controller-uid|template-generation)");

    /** Empty unless the pod has all the template's containers, and so may have been made from it. */
    public static Optional<Mutations> between(PodInfo template, PodInfo running) {
        List<Container> containers = template.shape().declared().containers();
        return !containers.isEmpty()
                        && containers.stream()
                                .allMatch(each -> running.shape()
                                        .declared()
                                        .container(each.name())
                                        .isPresent())
                ? Optional.of(new Mutations(template, running))
                : Optional.empty();
    }

    /** For a pod whose own template is unknown: only the containers and tolerations that it has beyond a later template count as added. */
    public static Optional<Mutations> beyond(PodInfo later, PodInfo running) {
        if (between(later, running).isEmpty()) {
            return Optional.empty();
        }
        PodShape shape = running.shape();
        DeclaredResources declared = shape.declared();
        List<Container> own = declared.containers().stream()
                .filter(each -> later.shape().declared().container(each.name()).isPresent())
                .toList();
        NodeRules rules = shape.nodeRules();
        PodInfo guess = running.withShape(resized(shape, declared.with(own, declared.podLevel(), declared.overhead()))
                .withNodeRules(new NodeRules(rules.nodeSelector(), rules.required(), rules.preferred(), List.of())));
        return Optional.of(new Mutations(guess, running));
    }

    /** The shape of the pod that replaces the running one, when its controller has this template. */
    public PodShape successorFrom(PodShape current) {
        PodShape shape = running.shape();
        DeclaredResources merged = onto(current.declared());
        NodeRules rules = onto(
                running.isDaemon()
                        ? current.nodeRules().requiring(shape.nodeRules().required())
                        : current.nodeRules());
        shape = PodTotals.requests(merged).equals(shape.requests()) ? shape : resized(shape, merged);
        return allowsSameNodes(rules, shape.nodeRules()) ? shape : shape.withNodeRules(rules);
    }

    private static boolean allowsSameNodes(NodeRules first, NodeRules second) {
        return Objects.equals(first.required(), second.required())
                && first.nodeSelector().equals(second.nodeSelector())
                && second.tolerations().containsAll(first.tolerations())
                && first.tolerations().containsAll(second.tolerations());
    }

    /** A pod from the same template or a later one, with these changes where it does not say otherwise. */
    public PodInfo applyTo(PodInfo pod) {
        PodShape was = template.shape();
        PodShape is = running.shape();
        PodShape own = resized(pod.shape(), onto(pod.shape().declared()));
        PodShape ranked = own.priority() == was.priority() && is.priority() != 0 ? is : own;
        Map<String, String> labels = running.labels()
                .retain(key ->
                        !template.labels().has(key) && !OWN_LABEL.matcher(key).matches())
                .toMap();
        labels.putAll(pod.labels().toMap());
        return pod.withLabels(Labels.of(labels))
                .withShape(new PodShape(
                        own.requests(),
                        own.nonZeroRequests(),
                        onto(own.nodeRules()),
                        onto(own.podRules()),
                        plusAdded(own.hostPorts(), was.hostPorts(), is.hostPorts()),
                        ranked.priority(),
                        ranked.preempts(),
                        Stream.of(own, was)
                                        .allMatch(shape -> shape.schedulerName().equals(PodShape.DEFAULT_SCHEDULER))
                                ? is.schedulerName()
                                : own.schedulerName(),
                        own.images(),
                        plusAdded(own.localVolumes(), was.localVolumes(), is.localVolumes()),
                        own.nodeFeatures(),
                        own.unsupported(),
                        own.declared()));
    }

    /** A rule that the running pod has in another form is not an addition: its selector may have the pod's own labels merged in. */
    private PodRules onto(PodRules own) {
        PodRules was = template.shape().podRules();
        PodRules is = running.shape().podRules();
        return new PodRules(
                plusAppended(own.affinity(), was.affinity(), is.affinity()),
                plusAppended(own.antiAffinity(), was.antiAffinity(), is.antiAffinity()),
                plusAppended(own.preferred(), was.preferred(), is.preferred()),
                plusAppended(own.spread(), was.spread(), is.spread()));
    }

    private NodeRules onto(NodeRules own) {
        NodeRules was = template.shape().nodeRules();
        NodeRules is = running.shape().nodeRules();
        Set<String> stated = Stream.of(own, was)
                .flatMap(rules -> rules.nodeSelector().requirements().stream())
                .map(Requirement::key)
                .collect(Collectors.toSet());
        // A DaemonSet's pod requires its own node.
        boolean takesAffinity = !running.isDaemon()
                && Objects.equals(own.required(), was.required())
                && narrows(is.required(), was.required());
        return new NodeRules(
                own.nodeSelector()
                        .and(Selector.of(is.nodeSelector().requirements().stream()
                                .filter(each -> !stated.contains(each.key()))
                                .toList())),
                takesAffinity ? is.required() : own.required(),
                plusAdded(own.preferred(), was.preferred(), is.preferred()),
                plusAdded(own.tolerations(), was.tolerations(), is.tolerations()));
    }

    /** Webhooks add requirements to a node affinity's terms. Any other difference is one between two templates. */
    private static boolean narrows(@Nullable NodeSelector changed, @Nullable NodeSelector stated) {
        return stated == null
                || (changed != null
                        && changed.terms().stream()
                                .allMatch(term -> stated.terms().stream()
                                        .anyMatch(wider -> term.fields().containsAll(wider.fields())
                                                && term.labels()
                                                        .requirements()
                                                        .containsAll(
                                                                wider.labels().requirements()))));
    }

    private DeclaredResources onto(DeclaredResources own) {
        DeclaredResources was = template.shape().declared();
        DeclaredResources is = running.shape().declared();
        List<Container> containers = new ArrayList<>();
        for (Container container : is.containers()) {
            Optional<Container> before = was.container(container.name());
            own.container(container.name())
                    .map(stated -> before.map(old -> new Container(
                                    stated.name(),
                                    stated.role(),
                                    raised(stated.requests(), old.requests(), container.requests()),
                                    raised(stated.limits(), old.limits(), container.limits())))
                            .orElse(stated))
                    .or(() -> before.isEmpty() ? Optional.of(container) : Optional.empty())
                    .ifPresent(containers::add);
        }
        own.containers().stream()
                .filter(each -> is.container(each.name()).isEmpty())
                .forEach(containers::add);
        return own.with(
                List.copyOf(containers),
                raised(own.podLevel(), was.podLevel(), is.podLevel()),
                raised(own.overhead(), was.overhead(), is.overhead()));
    }

    /** The stated amounts, but no less than those to which the running pod was raised. */
    private static Map<String, Quantity> raised(
            Map<String, Quantity> stated, Map<String, Quantity> was, Map<String, Quantity> is) {
        Map<String, Quantity> higher = new TreeMap<>(is);
        higher.entrySet()
                .removeIf(amount -> amount.getValue().compareTo(was.getOrDefault(amount.getKey(), Quantity.ZERO)) <= 0);
        return PodTotals.larger(stated, higher);
    }

    private static <T> List<T> plusAdded(List<T> own, List<T> was, List<T> is) {
        return Stream.concat(own.stream(), is.stream().filter(each -> !was.contains(each) && !own.contains(each)))
                .toList();
    }

    private static <T> List<T> plusAppended(List<T> own, List<T> was, List<T> is) {
        return is.size() > was.size() ? plusAdded(own, was, is.subList(was.size(), is.size())) : own;
    }

    private static PodShape resized(PodShape shape, DeclaredResources declared) {
        Resources requests = PodTotals.requests(declared);
        return shape.withResources(declared, requests, PodTotals.nonZero(declared, requests));
    }
}
