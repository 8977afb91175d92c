package dev.stowage.snapshot.internal.workloads;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.internal.admission.QuotaSpec;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.internal.workloads.PodWriter.Cause;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec.Revision;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import io.vavr.collection.Seq;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;

/**
 * Runs the workload controllers over a cluster's state, for the loader and the timeline alike. It belongs to one thread.
 *
 * <ul>
 *   <li>Controllers act on changes only. A record starts with the pods that the input has, and replaces each one that it loses.
 *   <li>Every pod that they make passes the namespace's LimitRanges and quotas. A refused one is tried again when there may be room.
 *   <li>Nothing happens of its own accord: after a change, call {@link #replaceOne} and {@link #advanceOne} until both are false.
 * </ul>
 */
public final class ControllerManager {
    /** A pod that has left, and whose controller is yet to hear of it. */
    private record Departure(ObjectId controller, PodInfo pod, Cause cause) {}

    private final ClusterState state;
    private final PodWriter writer;
    private final PodGate gate;
    private final Reconciler reconciler;
    private final Deque<Departure> departures = new ArrayDeque<>();

    private final NavigableSet<ObjectId> rollouts = new TreeSet<>();

    /** The workloads for which another pass may do more than the last one did. */
    private final NavigableSet<ObjectId> due = new TreeSet<>();

    /** Takes up the rollouts that are under way in the state, and the refusals that an earlier manager {@linkplain #refusals left}. */
    public ControllerManager(ClusterState state, PodWriter writer, Map<ObjectId, List<RefusedPods>> refusals) {
        this.state = state;
        this.writer = writer;
        gate = new PodGate(state, refusals);
        for (QuotaSpec quota : state.objects().values(Kinds.QUOTA)) {
            if (!quota.reported().isEmpty()) {
                state.put(
                        Kinds.QUOTA,
                        quota.key(),
                        quota.less(state.podsIn(quota.key().namespace())));
            }
        }
        rollouts.addAll(state.notes().outcome().rollouts());
        reconciler = new Reconciler(state, writer, gate, rollouts);
        due.addAll(rollouts);
    }

    /** Applies an object that is neither a pod nor a node, and lets the controllers react. */
    public void apply(ObjectEntry entry) {
        if (entry.value() instanceof WorkloadSpec workload) {
            apply(workload, OptionalInt.empty());
            return;
        }
        Optional<QuotaSpec> earlier =
                entry.kind().equals(Kinds.QUOTA) ? state.objects().get(Kinds.QUOTA, entry.key()) : Optional.empty();
        state.put(
                earlier.map(quota -> entry.withValue(Kinds.QUOTA.valueOf(entry).over(quota)))
                        .orElse(entry));
        due.addAll(gate.reconsider(entry.key().namespace()));
        if (entry.value() instanceof ReplicaBounds bounds) {
            state.objects()
                    .workload(bounds.target())
                    .filter(spec -> bounds.clamp(spec.wanted()) != spec.wanted())
                    .ifPresent(spec -> scale(spec, bounds.clamp(spec.wanted())));
        }
    }

    /** Applies a workload, with this many replicas if that is given, and otherwise its own count within its autoscaler's bounds. */
    public void apply(WorkloadSpec manifest, OptionalInt replicas) {
        ObjectId id = manifest.id().asController();
        ObjectTables objects = state.objects();
        List<PodInfo> pods = state.podsOf(id).stream()
                .filter(pod -> !pod.state().terminating())
                .toList();
        WorkloadSpec applied = TemplateChange.applied(manifest, objects.workload(manifest.id()), pods, objects);
        int own = ReplicaBounds.on(id, objects)
                .map(bounds -> bounds.clamp(applied.wanted()))
                .orElse(applied.wanted());
        WorkloadSpec spec = applied.withReplicas(replicas.orElse(own));
        Revision revision = requireNonNull(spec.revision());
        WorkloadSpec previous = revision.previous();
        boolean isNewTemplate = revision.replacesOthers()
                && !objects.workload(manifest.id()).map(WorkloadSpec::revision).equals(Optional.of(revision));
        if (isNewTemplate && spec.job() != null) {
            pods.forEach(reconciler::retire);
        } else if (isNewTemplate
                && previous != null
                && id.kind().equals("Deployment")
                && previous.wanted() != spec.wanted()
                && !pods.isEmpty()
                && !rolling().contains(id)) {
            // The Deployment controller scales the ReplicaSet that it has before it makes a new one.
            reconciler.reconcile(previous.withReplicas(spec.wanted()), false);
        }
        if (spec.strategy().replacesPods() && pods.stream().anyMatch(spec::isOutdated)) {
            rollouts.add(id);
        }
        store(spec);
    }

    /** Sets a workload's replica count. */
    public void scale(WorkloadSpec spec, int replicas) {
        Revision revision = Objects.requireNonNullElseGet(
                spec.revision(),
                () -> PodFactory.revisionOf(spec, state.podsOf(spec.id().asController()), state.objects()));
        store(spec.with(replicas, spec.strategy(), spec.job(), revision));
    }

    private void store(WorkloadSpec spec) {
        state.put(spec.asEntry());
        forgetLosses(spec.id().asController());
        reconciler.reconcile(spec, false);
    }

    /** Deletes an object that is neither a pod nor a node, and tells whether it was there. A workload takes its pods with it. */
    public boolean delete(Kind<?> kind, ObjectKey key) {
        List<PodInfo> pods = List.of();
        if (kind.is(Kind.Trait.WORKLOAD)) {
            ObjectId id = new ObjectId(kind.name(), key).asController();
            pods = state.podsOf(id);
            pods.forEach(reconciler::retire);
            forgetLosses(id);
            reconciler.forget(id);
        }
        due.addAll(gate.reconsider(key.namespace()));
        return !state.remove(kind, key).isEmpty() || !pods.isEmpty();
    }

    /** Forgets the pods that a namespace has lost, since it is being deleted. */
    public void forgetLossesIn(String namespace) {
        departures.removeIf(departure -> departure.pod().namespace().equals(namespace));
    }

    /** A controller that counts its pods afresh must not also replace those lost at the same instant. */
    private void forgetLosses(ObjectId id) {
        departures.removeIf(departure -> departure.controller().equals(id));
    }

    /** Whether a pod that a user creates passes the LimitRanges and quotas. If so, it is charged to them and must be added. */
    public boolean admits(PodInfo pod) {
        ObjectId id = new ObjectId("Pod", pod.key());
        gate.forget(id);
        return gate.admits(id, pod);
    }

    /** Evicts the pods that a node's new {@code NoExecute} taints repel, and brings its pods in line with the DaemonSets. */
    public void nodeApplied(Optional<NodeSpec> before, NodeSpec node) {
        List<Taint> evicting = node.taints().stream()
                .filter(taint -> taint.effect().equals(Taint.NO_EXECUTE)
                        && before.filter(old -> old.taints().contains(taint)).isEmpty())
                .toList();
        podsOn(node.name())
                .filter(pod -> evicting.stream()
                        .anyMatch(taint ->
                                !taint.isToleratedBy(pod.shape().nodeRules().tolerations())))
                .forEach(pod -> writer.remove(pod.key(), Cause.EVICTED));
        reconciler.reconcileDaemonsOn(node);
    }

    /** Ends the DaemonSet and static pods of a node that is about to go, and evicts the others. */
    public void nodeDeleted(String name) {
        reconciler.daemonsOf(name).forEach(reconciler::retire);
        podsOn(name).forEach(pod -> writer.remove(pod.key(), pod.isMirror() ? Cause.RETIRED : Cause.EVICTED));
    }

    private Seq<PodInfo> podsOn(String node) {
        return state.snapshot().nodeInfo(node).pods().sortBy(PodInfo::key);
    }

    /** Hears that a pod has got ready, which may let a rollout go on. */
    public void podReady(PodInfo pod) {
        Set<ObjectId> rolling = rolling();
        if (!rolling.isEmpty()) {
            state.objects().controllerOf(pod).filter(rolling::contains).ifPresent(due::add);
        }
    }

    /** Hears that a pod, which names the node that it was on, has left. A success counts at once, so that a Job sees all those of an instant. */
    public void podLeft(PodInfo pod, Cause cause) {
        List<ObjectId> refused = gate.reconsider(pod.namespace());
        due.addAll(refused);
        state.objects().controllerOf(pod).filter(id -> cause != Cause.RETIRED).ifPresent(id -> {
            departures.add(new Departure(id, pod, cause));
            WorkloadSpec spec = state.objects().controller(id).orElse(null);
            if (cause == Cause.FINISHED && spec != null && spec.job() != null) {
                state.put(spec.with(spec.wanted(), spec.strategy(), spec.job().afterSuccessOf(pod), spec.revision())
                        .asEntry());
            }
        });
    }

    /** Reacts to one pod that has left, and tells whether there was one. */
    public boolean replaceOne() {
        Departure departure = departures.poll();
        if (departure == null) {
            return false;
        }
        ObjectId id = departure.controller();
        int before = state.countPodsOf(id);
        WorkloadSpec spec = state.objects().controller(id).orElse(null);
        if (spec != null
                && (rolling().contains(id)
                        || spec.isOutdated(departure.pod())
                        || (spec.job() != null && spec.job().completions().isPresent()))) {
            reconciler.reconcile(spec, false);
        } else if (departure.cause() == Cause.EVICTED || (spec != null && isShort(spec, before))) {
            reconciler.replace(id, departure.pod());
        }
        if (departure.cause() == Cause.EVICTED && state.countPodsOf(id) > before) {
            writer.replaced(id, before);
        }
        return true;
    }

    private static boolean isShort(WorkloadSpec spec, int pods) {
        return spec.isDaemonSet()
                || pods < (spec.job() == null ? spec.wanted() : spec.job().wanted(spec.wanted(), pods));
    }

    /** Takes one rollout a step further, or tries one workload's refused pods again. False if there was nothing to try. */
    public boolean advanceOne() {
        if (due.isEmpty()) {
            return false;
        }
        ObjectId id = due.first();
        due.remove(id);
        state.objects().controller(id).ifPresent(spec -> reconciler.reconcile(spec, false));
        return true;
    }

    /** Ends every rollout at once, as if each new pod got ready without a node. */
    public void finishRollouts() {
        List.copyOf(rolling())
                .forEach(id -> state.objects().controller(id).ifPresent(spec -> reconciler.reconcile(spec, true)));
    }

    /** The workloads that have been given a template that replaces their pods. */
    public Set<ObjectId> rollouts() {
        return Collections.unmodifiableSet(rollouts);
    }

    /** The workloads that still have pods to replace. */
    public Set<ObjectId> rolling() {
        return reconciler.rolling();
    }

    /** The pods that could not be created at the last attempt, by their workloads. */
    public SortedMap<ObjectId, List<RefusedPods>> refusals() {
        return gate.refusals();
    }
}
