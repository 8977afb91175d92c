package dev.stowage.snapshot.input;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.internal.convert.AdmittedResources;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.PlacementRules;
import dev.stowage.snapshot.internal.convert.Quantities;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.snapshot.model.Toleration;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds to a pod that does not exist yet what the API server's default admission plugins and the claim controller would. */
final class Admission {
    private static final String PREEMPT = "PreemptLowerPriority";
    private static final Map<String, Priority> BUILT_IN = Map.of(
            "system-cluster-critical",
            new Priority(2_000_000_000, PREEMPT, false),
            "system-node-critical",
            new Priority(2_000_001_000, PREEMPT, false));
    private static final List<Toleration> FOR_ALL =
            List.of(lifeCycle("not-ready", Taint.NO_EXECUTE), lifeCycle("unreachable", Taint.NO_EXECUTE));
    private static final List<Toleration> FOR_DAEMONS = Stream.of(
                    "disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")
            .map(name -> lifeCycle(name, Taint.NO_SCHEDULE))
            .toList();

    /** A PriorityClass. */
    record Priority(int value, String preemptionPolicy, boolean globalDefault) {
        static Priority of(PriorityClass source) {
            return new Priority(
                    Objects.requireNonNullElse(source.getValue(), 0),
                    Fields.text(source.getPreemptionPolicy(), PREEMPT),
                    Fields.isTrue(source.getGlobalDefault()));
        }
    }

    /** A RuntimeClass. */
    record Sandbox(Map<String, Quantity> overhead, Selector nodeSelector, List<Toleration> tolerations) {
        static final Sandbox NONE = new Sandbox(Map.of(), Selector.EVERYTHING, List.of());

        static Sandbox of(RuntimeClass source) {
            var scheduling = source.getScheduling();
            return new Sandbox(
                    Quantities.byName(
                            "overhead.podFixed",
                            source.getOverhead() == null
                                    ? null
                                    : source.getOverhead().getPodFixed()),
                    Selector.of(Metadata.labels(scheduling == null ? null : scheduling.getNodeSelector())),
                    Fields.each(
                            "scheduling.tolerations",
                            scheduling == null ? null : scheduling.getTolerations(),
                            PlacementRules::toleration));
        }
    }

    private final CoreConverter converter;
    private final Map<String, Map<String, Quantity>> requestsByNamespace = new HashMap<>();
    private final Map<ObjectKey, Priority> priorities;
    private final Map<ObjectKey, Sandbox> sandboxes;
    private final Map<ObjectKey, ClaimSpec> claimTemplates;

    Admission(Inventory inventory, CoreConverter converter) {
        this.converter = converter;
        inventory
                .<Map<String, Quantity>>values("LimitRange")
                .forEach((key, defaults) -> defaults.forEach(
                        requestsByNamespace.computeIfAbsent(key.namespace(), unused -> new HashMap<>())::putIfAbsent));
        priorities = inventory.values("PriorityClass");
        sandboxes = inventory.values("RuntimeClass");
        claimTemplates = inventory.values("ResourceClaimTemplate");
    }

    /** The request that a LimitRange gives a container without one: its default request, else default limit, maximum or minimum. */
    static Map<String, Quantity> defaultRequests(LimitRange range) {
        Map<String, Quantity> defaults = new HashMap<>();
        Fields.each(
                        "spec.limits",
                        range.getSpec() == null ? null : range.getSpec().getLimits(),
                        item -> {
                            Map<String, Quantity> ofItem = Quantities.byName("min", item.getMin());
                            ofItem.putAll(Quantities.byName("max", item.getMax()));
                            ofItem.putAll(Quantities.byName("default", item.getDefault()));
                            ofItem.putAll(Quantities.byName("defaultRequest", item.getDefaultRequest()));
                            return "Container".equals(item.getType()) ? ofItem : Map.<String, Quantity>of();
                        })
                .forEach(defaults::putAll);
        return defaults;
    }

    PodInfo admit(Pod manifest) {
        PodSpec spec = manifest.getSpec();
        Sandbox sandbox =
                sandboxes.getOrDefault(new ObjectKey("", Fields.text(spec.getRuntimeClassName())), Sandbox.NONE);
        PodInfo pod = converter.pod(
                manifest,
                new AdmittedResources(
                        requestsByNamespace.getOrDefault(Metadata.key(manifest).namespace(), Map.of()),
                        sandbox.overhead()));
        NodeRules given = pod.shape().nodeRules();
        NodeRules rules = new NodeRules(
                        given.nodeSelector().and(sandbox.nodeSelector()),
                        given.required(),
                        given.preferred(),
                        given.tolerations())
                .tolerating(sandbox.tolerations())
                .tolerating(FOR_ALL);
        if (pod.isDaemon()) {
            rules = rules.tolerating(FOR_DAEMONS)
                    .tolerating(
                            Fields.isTrue(spec.getHostNetwork())
                                    ? List.of(lifeCycle("network-unavailable", Taint.NO_SCHEDULE))
                                    : List.of());
        }
        PodShape shape = pod.shape().withNodeRules(rules);
        Optional<Priority> priority =
                spec.getPriority() == null ? priorityOf(Fields.text(spec.getPriorityClassName())) : Optional.empty();
        return pod.withShape(priority.map(found -> shape.withPriority(
                                found.value(), Fields.text(spec.getPreemptionPolicy(), found.preemptionPolicy())))
                        .orElse(shape))
                .withClaims(pod.claims().stream()
                        .map(claim -> fromTemplate(pod.key(), claim))
                        .toList());
    }

    /** What the pod names that the input lacks, so that admission could not do its work. */
    List<String> gaps(PodSpec spec) {
        List<String> gaps = new ArrayList<>();
        String priorityClass = Fields.text(spec.getPriorityClassName());
        if (spec.getPriority() == null
                && !priorityClass.isEmpty()
                && priorityOf(priorityClass).isEmpty()) {
            gaps.add(
                    "PriorityClass " + priorityClass + " is not in the input, so new pods that name it get priority 0");
        }
        String runtimeClass = Fields.text(spec.getRuntimeClassName());
        if (!runtimeClass.isEmpty()
                && Fields.map(spec.getOverhead()).isEmpty()
                && !sandboxes.containsKey(new ObjectKey("", runtimeClass))) {
            gaps.add("RuntimeClass " + runtimeClass
                    + " is not in the input, so new pods that name it get no overhead or node selector from it");
        }
        return gaps;
    }

    private Optional<Priority> priorityOf(String className) {
        if (className.isEmpty()) {
            return priorities.values().stream()
                    .filter(Priority::globalDefault)
                    .min(Comparator.comparingInt(Priority::value));
        }
        return Optional.ofNullable(priorities.getOrDefault(new ObjectKey("", className), BUILT_IN.get(className)));
    }

    private PodClaim fromTemplate(ObjectKey pod, PodClaim claim) {
        ClaimSpec spec = claim.claimName() == null
                ? claimTemplates.get(new ObjectKey(pod.namespace(), Fields.text(claim.templateName())))
                : null;
        if (spec == null) {
            return claim;
        }
        String name = pod.name() + "-" + claim.name();
        return new PodClaim(claim.name(), name, claim.templateName(), ClaimInfo.ownedBy(pod, name, spec));
    }

    private static Toleration lifeCycle(String name, String effect) {
        return new Toleration("node.kubernetes.io/" + name, null, effect);
    }
}
