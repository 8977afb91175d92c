package dev.stowage.controller.live;

import dev.stowage.dra.AssumeCache;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.queue.QueueSettings;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.input.LiveCatalogue;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.vavr.Lazy;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A cluster that is told of each change to its objects. {@link ClusterWatch} feeds one from an API server; a controller that
 * has informers of its own calls {@link #put} and {@link #remove}. Any thread may call any method.
 *
 * <ul>
 *   <li>After any sequence of changes, a {@link #view} equals {@link Cluster#of} the objects that are left, but for the order of nodes.
 *   <li>Objects of different kinds may come in any order, such as a pod before its node.
 *   <li>A change costs what it touches, and a view one reference for each node and pending pod.
 *   <li>Objects are records of what exists: a workload makes no pods, and nothing passes admission.
 *   <li>An object that cannot be read counts as absent, and views have a warning until it is mended or gone.
 * </ul>
 */
public final class LiveSnapshot {
    private final Object lock = new Object();
    private final Ledger ledger;
    private final LivePods pods;
    private final LiveClaims claims;
    private final Map<String, Table<?>> tables = new HashMap<>();
    private final Map<String, String> unreadable = new TreeMap<>();
    private LiveCatalogue catalogue;
    private @Nullable Lazy<NodeGroups> groups;
    private long groupRevision;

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
        ledger = new Ledger(new SchedulingQueue(runner.filters(), clock, QueueSettings.DEFAULT));
        catalogue = new LiveCatalogue(nodeGroups);
        pods = new LivePods(ledger);
        CoreConverter core = new CoreConverter();
        DeviceConverter devices = new DeviceConverter();
        claims = new LiveClaims(pods, devices);
        LiveNodes nodes = new LiveNodes(ledger, pods);
        List<Table<?>> all = new ArrayList<>(new PlainTables(ledger).all(devices));
        all.add(new Table<>(Pod.class, core::pod, (key, before, after) -> pods.setPod(key, after)));
        all.add(new Table<>(Node.class, core::node, (key, before, after) -> nodes.setNode(key.name(), after)));
        all.add(new Table<>(
                CSINode.class, StorageConverter::drivers, (key, before, after) -> nodes.setDrivers(key.name(), after)));
        all.add(claims.table());
        all.forEach(table -> tables.put(table.kind(), table));
    }

    /** Adds an object, or replaces the one of its kind and name. The object is not changed. Kinds that the engine does not read are ignored. */
    public void put(HasMetadata object) {
        String kind = object.getKind();
        ObjectKey key = keyOf(object);
        Table<?> table = tables.get(kind);
        try {
            Runnable write =
                    table == null ? () -> setCatalogue(kind, catalogue.with(object)) : table.prepare(key, object);
            synchronized (lock) {
                write.run();
                if (!unreadable.isEmpty()) {
                    unreadable.remove(kind + " " + key);
                }
            }
        } catch (InputException problem) {
            synchronized (lock) {
                remove(object);
                unreadable.put(
                        kind + " " + key, problem.inObject(kind + " " + key).getMessage() + "; the object is left out");
            }
        }
    }

    /** Removes the object of this one's kind and name, if there is one. */
    public void remove(HasMetadata object) {
        String kind = object.getKind();
        ObjectKey key = keyOf(object);
        Table<?> table = tables.get(kind);
        synchronized (lock) {
            unreadable.remove(kind + " " + key);
            if (table == null) {
                setCatalogue(kind, catalogue.without(kind, key));
            } else {
                table.remove(key);
            }
        }
    }

    private static ObjectKey keyOf(HasMetadata object) {
        return object instanceof Namespaced ? Metadata.key(object) : new ObjectKey("", Metadata.name(object));
    }

    private void setCatalogue(String kind, LiveCatalogue changed) {
        if (!changed.equals(catalogue) && LiveCatalogue.shapesDaemons(kind)) {
            ledger.outdateGroups();
        }
        catalogue = changed;
    }

    /** Shows a claim that the caller has written, or is about to, until {@link #put} brings a newer version or it is {@linkplain #restore restored}. */
    public AssumeCache.Assumption assume(ResourceClaim claim) {
        synchronized (lock) {
            return claims.assume(claim);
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
            ledger.snapshot.update(objects -> objects.withUnknownKinds(kinds));
        }
    }

    /**
     * The pods on no node. The snapshot adds and deletes them and raises every event, so a pod that its user has parked comes
     * out again only when something has happened that may help it. Take pods from it first and the {@link #view} after.
     */
    public SchedulingQueue queue() {
        return ledger.queue;
    }

    /** The cluster as it is now. Later changes do not affect it. */
    public LiveView view() {
        synchronized (lock) {
            Cluster cluster = catalogue.cluster(ledger.snapshot.freeze(), pods.unbound());
            if (groups == null || groupRevision != ledger.groupRevision()) {
                groups = Lazy.of(() -> NodeGroups.of(cluster));
                groupRevision = ledger.groupRevision();
            }
            return new LiveView(unreadable.isEmpty() ? cluster : cluster.withWarnings(unreadable.values()), groups);
        }
    }
}
