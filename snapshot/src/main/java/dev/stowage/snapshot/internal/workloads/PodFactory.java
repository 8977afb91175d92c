package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.admission.Admission;
import dev.stowage.snapshot.internal.admission.Mutations;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec.Revision;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.snapshot.model.Toleration;
import io.vavr.Lazy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one workload's pods: from its template, through admission, and with what its running pods show of webhooks. Immutable. */
public final class PodFactory {
    private static final Toleration ANY_NO_SCHEDULE = new Toleration("", null, Taint.NO_SCHEDULE);
    private static final Comparator<PodInfo> BY_AGE =
            Comparator.comparing(PodInfo::createdAt).thenComparing(PodInfo::key);

    private final WorkloadSpec spec;
    private final Lazy<PodInfo> prototype;

    /** The pods are asked for only if the workload has no revision yet. */
    public PodFactory(WorkloadSpec spec, ObjectTables objects, Supplier<List<PodInfo>> pods) {
        this.spec = spec;
        prototype = Lazy.of(() -> {
            Revision revision =
                    Objects.requireNonNullElseGet(spec.revision(), () -> revisionOf(spec, pods.get(), objects));
            PodInfo pod = admitted(spec, revision.hash(), objects);
            return revision.mutations() == null ? pod : revision.mutations().applyTo(pod);
        });
    }

    public WorkloadSpec spec() {
        return spec;
    }

    /** The revision of the newest pod, so that {@code matchLabelKeys} counts old and new pods together; or else a new one. */
    static Revision revisionOf(WorkloadSpec spec, List<PodInfo> pods, ObjectTables objects) {
        Optional<PodInfo> newest = newestOf(pods);
        String hash = spec.revisionLabel()
                .flatMap(label -> newest.map(pod -> pod.labels().get(label)))
                .orElseGet(() -> TemplateChange.hashOf(spec, objects));
        Optional<Mutations> mutations = newest.flatMap(
                pod -> Mutations.between(admitted(objects.templateOwnerOf(pod).orElse(spec), hash, objects), pod));
        return new Revision(hash, false, mutations.orElse(null), null);
    }

    static Optional<PodInfo> newestOf(List<PodInfo> pods) {
        return pods.stream().max(BY_AGE);
    }

    /**
     * The template after admission. One with a {@code nodeName} bypasses the scheduler: its pods run on that node, whatever
     * its {@code NoSchedule} taints, or nowhere.
     */
    static PodInfo admitted(WorkloadSpec spec, String hash, ObjectTables objects) {
        try {
            PodInfo pod = new Admission(objects).admit(spec.podOf(hash));
            return onNamedNode(pod, pod.state().nodeName());
        } catch (InputException problem) {
            throw problem.inField(spec.template().field()).inObject(spec.id().toString());
        }
    }

    static PodInfo onNamedNode(PodInfo pod, @Nullable String node) {
        return node == null
                ? pod
                : pinned(
                        pod.withShape(pod.shape()
                                .withNodeRules(pod.shape().nodeRules().tolerating(List.of(ANY_NO_SCHEDULE)))),
                        node);
    }

    /** The pod, able to run on this node alone. */
    public static PodInfo pinned(PodInfo pod, String node) {
        return pod.withShape(pod.shape().withNodeRules(pod.shape().nodeRules().requiring(NodeSelector.ofName(node))));
    }

    /** The node that a DaemonSet's pod is on or waits for. */
    public static Optional<String> nodeOf(PodInfo daemon) {
        NodeSelector required = daemon.shape().nodeRules().required();
        return Optional.ofNullable(daemon.state().nodeName())
                .or(() -> Stream.ofNullable(required)
                        .flatMap(selector -> selector.terms().stream())
                        .flatMap(term -> term.fields().stream())
                        .filter(field -> field.operator() == Requirement.Operator.IN)
                        .flatMap(field -> field.values().stream())
                        .findFirst());
    }

    /** Whether a DaemonSet's pod belongs on the node. */
    boolean selects(NodeSpec node) {
        return prototype.get().shape().nodeRules().selects(node);
    }

    /** Whether a DaemonSet would start a pod on the node. */
    boolean startsOn(NodeSpec node) {
        return selects(node) && prototype.get().shape().nodeRules().tolerates(node);
    }

    public PodInfo named(String name) {
        return prototype.get().replacement(name);
    }

    /** One replica, with the labels and volumes that are its own. */
    public PodInfo numbered(int number) {
        PodInfo pod = named(spec.id().name() + "-" + number);
        if (!spec.template().volumeClaims().isEmpty()) {
            List<PodVolume> volumes = new ArrayList<>(pod.volumes());
            String suffix = "-" + pod.name();
            spec.template()
                    .volumeClaims()
                    .forEach((name, request) -> volumes.add(new PodVolume.Claim(name + suffix, request)));
            pod = pod.withVolumes(List.copyOf(volumes));
        }
        if (spec.template().firstOrdinal().isEmpty()) {
            return pod;
        }
        return pod.withLabels(
                spec.isStatefulSet()
                        ? pod.labels()
                                .with("statefulset.kubernetes.io/pod-name", pod.name())
                                .with("apps.kubernetes.io/pod-index", Integer.toString(number))
                        : pod.labels().with(JobProgress.INDEX_LABEL, Integer.toString(number)));
    }
}
