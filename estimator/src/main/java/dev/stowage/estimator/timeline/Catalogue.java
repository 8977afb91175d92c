package dev.stowage.estimator.timeline;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.input.InputInternals;
import dev.stowage.snapshot.input.ServiceInfo;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Selector;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The workloads, Services and node groups, as they stand at the event that a {@link Script} has reached. None of them
 * depends on how a run goes, so each later set of groups can be worked out, and refused, before it starts.
 */
final class Catalogue {
    private final Cluster cluster;
    private final Function<Cluster, NodeGroups> grouping;
    private final Set<String> warnings;
    private final SortedMap<ObjectId, Workload> workloads = new TreeMap<>();
    private final SortedMap<ObjectKey, ServiceInfo> services = new TreeMap<>();
    private final SortedMap<String, Declaration> declarations = new TreeMap<>();

    /** Every node that the input or a Timeline has named so far: a group keeps its template when its last member goes. */
    private final ClusterSnapshot members;

    private boolean declared;
    private boolean controllersChanged = true;
    private boolean groupsChanged = true;

    Catalogue(Cluster cluster, Function<Cluster, NodeGroups> grouping, Set<String> warnings) {
        this.cluster = cluster;
        this.grouping = grouping;
        this.warnings = warnings;
        members = cluster.snapshot();
        cluster.workloads().forEach(workload -> workloads.put(ObjectId.of(workload), workload));
        cluster.services().forEach(service -> services.put(service.key(), service));
        cluster.declarations("NodeGroup").forEach(this::putGroup);
    }

    /** Whether the node is known by now, or has the name of one that the autoscaler may have bought. */
    boolean mayHaveNode(String name) {
        return members.getNodeInfo(name).isPresent() || name.matches(".+-new-\\d+");
    }

    List<String> nodeNames() {
        return members.listNodeInfos().stream().map(NodeInfo::name).toList();
    }

    void putNode(NodeSpec node) {
        members.getNodeInfo(node.name())
                .ifPresentOrElse(
                        known -> members.updateNode(
                                node.withCsiDrivers(known.spec().csiDrivers())),
                        () -> members.addNodeInfo(NodeInfo.of(node)));
        groupsChanged = true;
    }

    /** Refuses a ReplicaSet whose Deployment would undo the change. */
    void requireOwnMaster(ObjectId id) {
        Optional.ofNullable(workloads.get(id))
                .flatMap(InputInternals::ownerOf)
                .filter(owner -> owner.kind().equals("Deployment"))
                .ifPresent(owner -> {
                    throw new InputException(id + " belongs to the Deployment " + owner.name() + "; name that instead");
                });
    }

    void putWorkload(Workload workload) {
        workloads.put(ObjectId.of(workload), workload);
        controllersChanged = true;
        groupsChanged |= workload.kind().equals("DaemonSet");
    }

    void deleteWorkload(ObjectId id) {
        workloads.remove(id);
        controllersChanged = true;
        if (id.kind().equals("DaemonSet")) {
            // Otherwise the members' pods would put it back into the templates.
            for (NodeInfo node : List.copyOf(members.listNodeInfos())) {
                node.pods()
                        .filter(pod -> Daemons.belongsTo(pod, id))
                        .forEach(pod -> members.removePod(pod.key(), node.name()));
            }
            groupsChanged = true;
        }
    }

    void deleteNamespace(String name) {
        workloads.keySet().stream()
                .filter(id -> id.key().namespace().equals(name))
                .toList()
                .forEach(this::deleteWorkload);
        controllersChanged |= services.keySet().removeIf(key -> key.namespace().equals(name));
    }

    void putService(ObjectKey key, Labels selector) {
        services.put(key, new ServiceInfo(key, selector.isEmpty() ? Selector.NOTHING : Selector.of(selector)));
        controllersChanged = true;
    }

    boolean deleteService(ObjectKey key) {
        controllersChanged = true;
        return services.remove(key) != null;
    }

    void putGroup(Declaration group) {
        declarations.put(group.name(), group);
        declared = true;
        groupsChanged = true;
    }

    /** Works out the groups at once, so that a mistake in a NodeGroup is reported at its own place. */
    void checkGroups() {
        groupsOf(cluster().withState(members.freeze(), List.of()));
    }

    boolean deleteGroup(String name) {
        groupsChanged = true;
        return declarations.remove(name) != null;
    }

    /** The change that tells a world what is new since the last call. */
    Consumer<World> publish() {
        Consumer<World> news = world -> {};
        if (controllersChanged || groupsChanged) {
            Cluster now = cluster();
            news = world -> world.describe(now);
            if (groupsChanged) {
                NodeGroups groups = groupsOf(now.withState(members.freeze(), List.of()));
                news = news.andThen(world -> world.fleet().regroup(groups));
            }
        }
        controllersChanged = false;
        groupsChanged = false;
        return news;
    }

    private Cluster cluster() {
        return InputInternals.replacing(
                cluster,
                List.copyOf(workloads.values()),
                List.of(),
                List.copyOf(services.values()),
                List.copyOf(declarations.values()));
    }

    private NodeGroups groupsOf(Cluster now) {
        if (declared && declarations.isEmpty()) {
            // Deleting the last NodeGroup must not bring the pool labels' groups to life.
            return NodeGroups.of(now).only(List.of());
        }
        NodeGroups groups = grouping.apply(now);
        // That there is no group matters only if a pod is left waiting, which the run will tell.
        if (!groups.all().isEmpty()) {
            groups.warnings().forEach(warnings::add);
        }
        return groups;
    }
}
