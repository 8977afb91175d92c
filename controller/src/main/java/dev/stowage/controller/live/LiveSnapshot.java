package dev.stowage.controller.live;

import static java.util.Objects.requireNonNull;

import dev.stowage.dra.AssumeCache;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.internal.QueueFeed;
import dev.stowage.simulator.queue.QueueSettings;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Timestamps;
import dev.stowage.snapshot.internal.kinds.EntryConverter;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.load.ClusterVersion;
import dev.stowage.snapshot.internal.state.Change;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.internal.state.InputNotes;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.vavr.Lazy;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster that is told of each change to its objects. {@link ClusterWatch} feeds one from an API server; a controller that
 * has informers of its own calls {@link #put} and {@link #remove}. Any thread may call any method.
 *
 * <ul>
 *   <li>After any sequence of changes, a {@link #view} equals {@link Cluster#of} the objects that are left, but for the order of nodes.
 *   <li>Objects of different kinds may come in any order, such as a pod before its node.
 *   <li>A change costs what it touches, and a view one reference for each node and pending pod. Views share their indexes.
 *   <li>Objects are records of what exists: a workload makes no pods, and nothing passes admission.
 *   <li>An object that cannot be read counts as absent, and views have a warning until it is mended or gone.
 * </ul>
 */
public final class LiveSnapshot {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    private record VersionedClaim(ClaimInfo claim, long version) {}

    private final Object lock = new Object();
    private final EntryConverter converter = new EntryConverter(CoreConverter.longLived());
    private final ClusterState state = ClusterState.mirror(converter.core());
    private final SchedulingQueue queue;
    /** Claims pass through here, so that assumed ones reach the state like any other. */
    private final AssumeCache<ObjectKey, VersionedClaim> claims =
            new AssumeCache<>(versioned -> versioned.claim().key(), VersionedClaim::version);

    private final Map<String, String> unreadable = new TreeMap<>();
    private String newestTimestamp = "";
    private long revision;
    /** Null once anything that they are derived from has changed. */
    private @Nullable Lazy<NodeGroups> groups;

    /** An empty cluster with the scheduler's default plugins, whose groups come from pool labels. */
    public LiveSnapshot() {
        this(List.of(), SchedulerPluginRunner.withDefaultPlugins(), InstantSource.system());
    }

    /**
     * An empty cluster.
     *
     * @param nodeGroups declarations, as {@link Cluster#declarations} gives them for a file
     * @param runner has the plugins whose events wake pods in the {@link #queue}
     * @param clock times the queue's backoff and flush
     */
    public LiveSnapshot(List<Declaration> nodeGroups, SchedulerPluginRunner runner, InstantSource clock) {
        queue = new SchedulingQueue(runner.filters(), clock, QueueSettings.DEFAULT);
        state.subscribe(new QueueFeed(queue, state.snapshot(), (pod, cause) -> {}).andThen(change -> {
            revision++;
            if (shapesGroups(change)) {
                groups = null;
            }
        }));
        claims.addHandler((before, after) -> {
            if (after == null) {
                state.remove(
                        Kinds.RESOURCE_CLAIM, requireNonNull(before).claim().key());
            } else {
                state.put(Kinds.RESOURCE_CLAIM, after.claim().key(), after.claim());
            }
        });
        nodeGroups.forEach(group -> state.put(requireNonNull(converter.convert(group.object(), group.location()))));
    }

    private static boolean shapesGroups(Change<?> change) {
        return change.kind().is(Kind.Trait.SHAPES_GROUPS)
                || change.to(Kinds.POD)
                        .filter(pod -> !asResident(pod.before()).equals(asResident(pod.after())))
                        .isPresent();
    }

    /** What a node group's template takes from a DaemonSet or static pod, which leaves out its readiness. */
    private static List<Object> asResident(@Nullable PodInfo pod) {
        return pod == null || !(pod.isDaemon() || pod.isMirror())
                ? List.of()
                : List.of(
                        Fields.text(pod.state().nodeName()),
                        pod.state().terminating(),
                        pod.withState(PodState.PLANNED));
    }

    /**
     * Adds an object, or replaces the one of its kind and name. It may be generic, or of an older version, and is not changed. Kinds
     * that the engine does not read are ignored.
     */
    public void put(HasMetadata object) {
        try {
            ObjectEntry entry = converter.convert(object, null);
            if (entry == null) {
                remove(object);
                return;
            }
            synchronized (lock) {
                newestTimestamp = Timestamps.later(newestTimestamp, Timestamps.newestIn(object));
                if (entry.value() instanceof ClaimInfo claim) {
                    inform(versioned(claim, object));
                } else {
                    state.put(entry);
                }
                if (!unreadable.isEmpty() && unreadable.remove(entry.id().toString()) != null) {
                    revision++;
                }
            }
        } catch (InputException problem) {
            String id = object.getKind() + " " + Kinds.of(object).orElseThrow().keyOf(object);
            synchronized (lock) {
                remove(object);
                unreadable.put(id, problem.inObject(id).getMessage() + "; the object is left out");
                revision++;
            }
        }
    }

    private void inform(VersionedClaim claim) {
        // An informer's version goes back only when etcd has been restored, and then the informer is right.
        if (claims.getInformed(claim.claim().key())
                .filter(known -> !known.equals(claim) && claim.version() <= known.version())
                .isPresent()) {
            claims.informDeleted(claim.claim().key());
        }
        claims.inform(claim);
    }

    private static VersionedClaim versioned(ClaimInfo claim, HasMetadata object) {
        String version = Fields.text(object.getMetadata().getResourceVersion());
        return new VersionedClaim(claim, NUMBER.matcher(version).matches() ? Long.parseLong(version) : 0);
    }

    /** Removes the object of this one's kind and name, if there is one. */
    public void remove(HasMetadata object) {
        Kinds.of(object).ifPresent(kind -> {
            ObjectKey key = kind.keyOf(object);
            synchronized (lock) {
                if (unreadable.remove(kind + " " + key) != null) {
                    revision++;
                }
                if (kind.equals(Kinds.RESOURCE_CLAIM)) {
                    claims.informDeleted(key);
                } else {
                    state.remove(kind, key);
                }
            }
        });
    }

    /** Shows a claim that the caller has written, or is about to, until {@link #put} brings a newer version or it is {@linkplain #restore restored}. */
    public AssumeCache.Assumption assume(ResourceClaim claim) {
        synchronized (lock) {
            return claims.assume(versioned(Kinds.RESOURCE_CLAIM.conversion().apply(converter, claim), claim));
        }
    }

    /** Takes back what was assumed of a claim, as after a write that failed. */
    public void restore(ObjectKey claim) {
        synchronized (lock) {
            claims.restore(claim);
        }
    }

    /** Names the kinds that the API server lacks. A pod that needs one is not evaluated. */
    void setUnknownKinds(List<String> kinds) {
        synchronized (lock) {
            state.snapshot().update(objects -> objects.withUnknownKinds(kinds));
            revision++;
        }
    }

    /**
     * The pods on no node. The snapshot adds and deletes them and raises every event, so a pod that its user has parked comes
     * out again only when something has happened that may help it. Take pods from it first and the {@link #view} after.
     */
    public SchedulingQueue queue() {
        return queue;
    }

    /** The version is derived from the same objects as the groups are. */
    private void followVersion() {
        List<NodeInfo> nodes = state.snapshot().listNodeInfos();
        DraSnapshot devices = state.snapshot().objects().dra();
        KubernetesVersion version = ClusterVersion.of(nodes.stream().map(NodeInfo::spec));
        for (Object stored : Stream.of(
                        nodes.stream().flatMap(node -> node.slices().stream()).toList(),
                        devices.networkSlices(),
                        devices.deviceClasses(),
                        devices.taintRules())
                .flatMap(List::stream)
                .toList()) {
            version = ClusterVersion.withGatesShownBy(stored, version);
        }
        KubernetesVersion found = version;
        state.snapshot().update(objects -> objects.withVersion(found));
    }

    /** The cluster as it is now. Later changes do not affect it. */
    public LiveView view() {
        synchronized (lock) {
            if (groups == null) {
                followVersion();
            }
            List<String> unknownVersion =
                    state.snapshot().objects().version().warning().stream().toList();
            Cluster cluster = state.contents()
                    .withNotes(InputNotes.NONE
                            .at(newestTimestamp)
                            .withWarnings(unknownVersion)
                            .withWarnings(unreadable.values()))
                    .asCluster();
            if (groups == null) {
                groups = Lazy.of(() -> NodeGroups.of(cluster));
            }
            return new LiveView(cluster, groups, revision);
        }
    }
}
