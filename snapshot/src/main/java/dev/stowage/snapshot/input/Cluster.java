package dev.stowage.snapshot.input;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.internal.admission.Admission;
import dev.stowage.snapshot.internal.convert.Timestamps;
import dev.stowage.snapshot.internal.kinds.EntryConverter;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.load.LoadOptions;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.internal.workloads.PodFactory;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.Resources;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.vavr.Lazy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/**
 * A cluster as the input describes it: its state, the pods that wait for a node, and its workloads. Its manifests are applied,
 * and their rollouts have replaced the old pods with pending ones. Immutable, and safe to share between threads. Every list is
 * sorted, so nothing depends on the order of the input.
 */
public final class Cluster {
    static {
        ClusterContents.connect(Cluster::new, cluster -> cluster.contents);
    }

    private final ClusterContents contents;
    private final Lazy<List<Workload>> workloads;
    private final Lazy<List<DisruptionBudget>> budgets;

    private Cluster(ClusterContents contents) {
        this(
                contents,
                Lazy.of(() -> contents.objects().workloads().stream()
                        .map(spec -> new Workload(contents.factoryOf(spec)))
                        .toList()));
    }

    private Cluster(ClusterContents contents, Lazy<List<Workload>> workloads) {
        this.contents = contents;
        this.workloads = workloads;
        budgets = Lazy.of(contents::budgets);
    }

    /** See {@link ClusterLoader#load}. */
    public static Cluster of(Collection<? extends HasMetadata> objects) {
        return loader().load(objects);
    }

    /** See {@link ClusterLoader#read}. */
    public static Cluster read(List<Path> files) {
        return loader().read(files, System.in);
    }

    /** A loader with the default options: the delta store, and DRA on. */
    public static ClusterLoader loader() {
        return new ClusterLoader(new LoadOptions());
    }

    /** A new snapshot of the nodes and their pods, for the calling thread to change. */
    public ClusterSnapshot snapshot() {
        return contents.state().open();
    }

    public FrozenSnapshot state() {
        return contents.state();
    }

    /** The pods that are on no node, and are not finished, terminating or gated. */
    public List<PodInfo> pendingPods() {
        return contents.pending();
    }

    /** The pods that a scheduling gate holds back. They ask for no node. */
    public List<PodInfo> gatedPods() {
        return contents.gated();
    }

    /** The pods that a ResourceQuota or LimitRange keeps from being created. They are in no other list. */
    public List<RefusedPods> refused() {
        return contents.notes().outcome().refusals().values().stream()
                .flatMap(List::stream)
                .toList();
    }

    /** The manifests that may make pods in a way that Stowage does not know. While there is one, no answer is complete. */
    public List<UnevaluatedObject> objectsNotEvaluated() {
        return contents.notes().notEvaluated().stream()
                .distinct()
                .sorted(Comparator.comparing(UnevaluatedObject::object).thenComparing(UnevaluatedObject::reason))
                .toList();
    }

    public List<Workload> workloads() {
        return workloads.get();
    }

    /** The workload that owns a pod, such as its ReplicaSet, or else the one above that, if the input has either. */
    public Optional<Workload> controllerOf(PodInfo pod) {
        return contents.objects().templateOwnerOf(pod).map(spec -> new Workload(contents.factoryOf(spec)));
    }

    /**
     * The pod that a controller creates if this one is evicted, under the same name. It keeps what admission added to this one,
     * but has no less than its template's resources, and requires the node that its template names.
     */
    public PodInfo replacementOf(PodInfo pod) {
        return contents.successors().of(pod, pod.name());
    }

    /** The budgets with their own statuses, or with those that this cluster's pods give them once anything has changed. */
    public List<DisruptionBudget> budgets() {
        return budgets.get();
    }

    public List<ServiceInfo> services() {
        return contents.objects().services();
    }

    /** What a pod's containers use together, if the input has its PodMetrics. */
    public Optional<Resources> usageOf(ObjectKey pod) {
        return contents.objects().get(Kinds.POD_METRICS, pod);
    }

    /** The objects of a kind that Stowage keeps as it is written, such as {@code NodeGroup} or {@code NodePool}. */
    public List<Declaration> declarations(String kind) {
        return ClusterContents.declarations(contents.objects(), kind);
    }

    /** The newest timestamp in the input, if it has any. */
    public Optional<Instant> now() {
        return Timestamps.parse(contents.notes().now());
    }

    /** Whose rules every answer follows: by default the newest kubelet's version, or else the newest that Stowage knows. */
    public KubernetesVersion version() {
        return state().objects().version();
    }

    /** What looked wrong in the input without making it unusable. */
    public List<String> warnings() {
        return contents.notes().warnings();
    }

    /** How many objects of each kind that Stowage does not use were in the input. */
    public SortedMap<String, Integer> skippedKinds() {
        return contents.notes().skippedKinds();
    }

    /** A Pod as this cluster would have it: if it does not exist yet, with all that admission adds. */
    public PodInfo admit(Pod pod) {
        PodInfo given = contents.objects().converter().pod(pod);
        return given.state().phase() == PodState.Phase.PLANNED ? new Admission(contents.objects()).admit(pod) : given;
    }

    /** A workload that is not part of the input, whose pods pass this cluster's admission. Empty for any other object. */
    public Optional<Workload> workloadOf(HasMetadata object) {
        ObjectEntry entry = new EntryConverter().convert(object, null);
        return entry != null && entry.value() instanceof WorkloadSpec spec
                ? Optional.of(new Workload(new PodFactory(spec, contents.objects(), List::of)))
                : Optional.empty();
    }

    /** The dump alone: this input without its manifests and new replica counts, but with its node groups and at the same time. */
    public Cluster withoutChanges() {
        Lazy<ClusterContents> dump = contents.notes().dump();
        return dump == null
                ? this
                : new Cluster(dump.get()
                        .withNotes(dump.get().notes().at(contents.notes().now())));
    }

    /** This cluster with another {@link #now}. */
    public Cluster at(Instant time) {
        return new Cluster(contents.withNotes(contents.notes().at(time.toString())), workloads);
    }

    /** This cluster with more warnings, which every answer about it will repeat. */
    public Cluster withWarnings(Collection<String> more) {
        return new Cluster(contents.withNotes(contents.notes().withWarnings(more)), workloads);
    }

    /** This cluster's workloads, budgets and declarations, with other nodes and other pods that wait. */
    public Cluster withState(FrozenSnapshot newState, Collection<PodInfo> unboundPods) {
        return new Cluster(contents.withState(newState, unboundPods), workloads);
    }
}
