package dev.stowage.snapshot.internal.admission;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.internal.convert.AdmittedResources;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.PlacementRules;
import dev.stowage.snapshot.internal.convert.Quantities;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.snapshot.model.Toleration;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Adds to a pod that does not exist yet what the API server's default admission plugins and the claim controller would. Immutable. */
public record Admission(ObjectTables objects) {
    private static final String PREEMPT = "PreemptLowerPriority";
    private static final Map<String, Priority> BUILT_IN = Map.of(
            "system-cluster-critical", new Priority(2_000_000_000, PREEMPT, false),
            "system-node-critical", new Priority(2_000_001_000, PREEMPT, false));
    private static final List<Toleration> FOR_REPLICAS = Stream.of("not-ready", "unreachable")
            .map(name -> new Toleration("node.kubernetes.io/" + name, null, Taint.NO_EXECUTE, true))
            .toList();
    private static final List<Toleration> FOR_DAEMONS = Stream.concat(
                    Stream.of("not-ready", "unreachable").map(name -> lifeCycle(name, Taint.NO_EXECUTE)),
                    Stream.of("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")
                            .map(name -> lifeCycle(name, Taint.NO_SCHEDULE)))
            .toList();

    /** A PriorityClass. */
    public record Priority(int value, String preemptionPolicy, boolean globalDefault) {
        public static Priority of(PriorityClass source) {
            return new Priority(
                    Objects.requireNonNullElse(source.getValue(), 0),
                    Fields.text(source.getPreemptionPolicy(), PREEMPT),
                    Fields.isTrue(source.getGlobalDefault()));
        }
    }

    /** A RuntimeClass. */
    public record Sandbox(Map<String, Quantity> overhead, Selector nodeSelector, List<Toleration> tolerations) {
        static final Sandbox NONE = new Sandbox(Map.of(), Selector.EVERYTHING, List.of());

        public static Sandbox of(RuntimeClass source) {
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

    public PodInfo admit(Pod manifest) {
        PodSpec spec = manifest.getSpec();
        Sandbox sandbox = sandboxOf(spec).orElse(Sandbox.NONE);
        Map<String, Quantity> requests = new TreeMap<>();
        Map<String, Quantity> limits = new TreeMap<>();
        for (LimitRangeSpec range :
                objects.valuesIn(Kinds.LIMIT_RANGE, Metadata.key(manifest).namespace())) {
            range.defaultRequests().forEach(requests::putIfAbsent);
            range.defaultLimits().forEach(limits::putIfAbsent);
        }
        PodInfo pod = objects.converter().pod(manifest, new AdmittedResources(requests, limits, sandbox.overhead()));
        NodeRules given = pod.shape().nodeRules();
        NodeRules rules = new NodeRules(
                        given.nodeSelector().and(sandbox.nodeSelector()),
                        given.required(),
                        given.preferred(),
                        given.tolerations())
                .tolerating(sandbox.tolerations())
                .tolerating(pod.isDaemon() ? FOR_DAEMONS : FOR_REPLICAS);
        if (pod.isDaemon() && Fields.isTrue(spec.getHostNetwork())) {
            rules = rules.tolerating(List.of(lifeCycle("network-unavailable", Taint.NO_SCHEDULE)));
        }

        PodShape shape = pod.shape().withNodeRules(rules);
        Optional<Priority> priority =
                spec.getPriority() == null ? priorityOf(Fields.text(spec.getPriorityClassName())) : Optional.empty();
        return withClaims(pod.withShape(priority.map(found -> shape.withPriority(
                        found.value(), Fields.text(spec.getPreemptionPolicy(), found.preemptionPolicy())))
                .orElse(shape)));
    }

    /** The pod with the claims that it has lacked so far, made from the templates that there are. */
    public PodInfo withClaims(PodInfo pod) {
        return pod.claims().isEmpty()
                ? pod
                : pod.withClaims(pod.claims().stream()
                        .map(claim -> fromTemplate(pod.key(), claim))
                        .toList());
    }

    /** Why an admitted pod is not created, quotas apart. */
    public Optional<String> objectionTo(PodInfo pod) {
        String priorityClass = pod.shape().declared().priorityClass();
        if (pod.priority() == 0 && isUnknown(priorityClass) && knowsPriorityClasses()) {
            return Optional.of("there is no PriorityClass " + priorityClass);
        }
        return objects.valuesIn(Kinds.LIMIT_RANGE, pod.namespace()).stream()
                .flatMap(range -> range.objectionTo(pod.shape().declared()).stream())
                .findFirst();
    }

    private boolean isUnknown(String priorityClass) {
        return !priorityClass.isEmpty() && priorityOf(priorityClass).isEmpty();
    }

    /** Every cluster has the two built-in classes, so a dump that lists the kind has records of it. */
    private boolean knowsPriorityClasses() {
        return objects.entries(Kinds.PRIORITY_CLASS).stream().anyMatch(entry -> !entry.isManifest());
    }

    /** A warning, if the input cannot tell the pod's priority. */
    public Optional<String> unknownPriority(PodSpec spec) {
        String name = Fields.text(spec.getPriorityClassName());
        return spec.getPriority() == null && isUnknown(name) && !knowsPriorityClasses()
                ? Optional.of(
                        "PriorityClass " + name
                                + " is not in the input, so new pods that name it get the priority of their workload's running pods, or else 0")
                : Optional.empty();
    }

    /** The RuntimeClass that the pod names, if the input lacks it. */
    public Optional<UnevaluatedObject> unknownRuntimeClass(PodSpec spec) {
        String name = Fields.text(spec.getRuntimeClassName());
        return !name.isEmpty()
                        && Fields.map(spec.getOverhead()).isEmpty()
                        && sandboxOf(spec).isEmpty()
                ? Optional.of(
                        new UnevaluatedObject(
                                "RuntimeClass",
                                new ObjectKey("", name),
                                "it is not in the input, so the overhead and the nodes of the new pods that name it are unknown"))
                : Optional.empty();
    }

    private Optional<Sandbox> sandboxOf(PodSpec spec) {
        return objects.get(Kinds.RUNTIME_CLASS, new ObjectKey("", Fields.text(spec.getRuntimeClassName())));
    }

    private Optional<Priority> priorityOf(String className) {
        if (className.isEmpty()) {
            return objects.values(Kinds.PRIORITY_CLASS).stream()
                    .filter(Priority::globalDefault)
                    .min(Comparator.comparingInt(Priority::value));
        }
        return objects.get(Kinds.PRIORITY_CLASS, new ObjectKey("", className))
                .or(() -> Optional.ofNullable(BUILT_IN.get(className)));
    }

    private PodClaim fromTemplate(ObjectKey pod, PodClaim claim) {
        if (claim.claimName() != null) {
            return claim;
        }
        String name = pod.name() + "-" + claim.name();
        return objects.get(Kinds.CLAIM_TEMPLATE, new ObjectKey(pod.namespace(), Fields.text(claim.templateName())))
                .map(spec -> new PodClaim(claim.name(), name, claim.templateName(), ClaimInfo.ownedBy(pod, name, spec)))
                .orElse(claim);
    }

    private static Toleration lifeCycle(String name, String effect) {
        return new Toleration("node.kubernetes.io/" + name, null, effect);
    }
}
