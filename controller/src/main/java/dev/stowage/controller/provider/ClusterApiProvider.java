package dev.stowage.controller.provider;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.estimator.internal.clusterapi.MachineGroup;
import dev.stowage.estimator.internal.clusterapi.MachineObject;
import dev.stowage.snapshot.internal.convert.Fields;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Buys machines through Cluster API, or OpenShift's Machine API. Its groups are the MachineDeployments, MachineSets and
 * MachinePools that have the Cluster Autoscaler's annotations. It belongs to one thread.
 *
 * <ul>
 *   <li>A group's replicas are the record of what was bought. Each that has no Machine yet is listed as an order.
 *   <li>Each {@link #machines} reads the API server, never a cache, so it has every write that went before.
 *   <li>To delete a Machine, it marks it and then lowers the replicas to the number of Machines that are not marked. Either write
 *       may be repeated, so a crash between the two removes no other Machine.
 * </ul>
 */
public final class ClusterApiProvider implements NodeProvider {
    /** The value of the delete annotation, which tells this provider's marks from a person's. */
    private static final String MARK = "stowage";

    private final KubernetesClient workload;
    private final ManagementCluster management;

    /** For each group, its replicas that have no Machine yet, the oldest first. Their names and times may be forgotten. */
    private final Map<String, Deque<Machine>> orders = new HashMap<>();

    private final Set<String> failed = new HashSet<>();
    private List<MachineGroup> groups = List.of();
    private long orderNumber;

    /** For a cluster that holds its own Machines, and no other cluster's. */
    public ClusterApiProvider(KubernetesClient client) {
        this(client, client, "", "");
    }

    /**
     * For a cluster whose Machines may live in another.
     *
     * @param namespace where in the management cluster to look, or an empty string for everywhere
     * @param clusterName the name of the workload cluster's Cluster object. It may be empty if the groups are all of one Cluster
     */
    public ClusterApiProvider(
            KubernetesClient workload, KubernetesClient management, String namespace, String clusterName) {
        this.workload = workload;
        this.management = new ManagementCluster(management, namespace, clusterName);
    }

    @Override
    public List<Machine> machines() {
        groups = management.readGroups();
        failed.clear();
        orders.keySet().retainAll(groups.stream().map(MachineGroup::name).toList());
        return groups.stream().flatMap(this::machinesOf).toList();
    }

    private Stream<Machine> machinesOf(MachineGroup group) {
        List<Machine> existing = new ArrayList<>();
        for (MachineObject machine : staying(group)) {
            String domain = machine.text("/spec/failureDomain");
            existing.add(new Machine(
                    nameOf(machine),
                    group.name(),
                    domain.isEmpty() ? Optional.empty() : Optional.of(domain),
                    machine.createdAt().orElseGet(Instant::now)));
            if (machine.hasFailed()) {
                failed.add(nameOf(machine));
            }
        }
        if (group.machines().isEmpty()) {
            group.poolNodes()
                    .forEach(node -> existing.add(new Machine(node, group.name(), Optional.empty(), Instant.now())));
        }
        Deque<Machine> open = orders.computeIfAbsent(group.name(), unused -> new ArrayDeque<>());
        int missing = Math.max(0, group.replicas() - existing.size());
        while (open.size() > missing) {
            open.removeFirst();
        }
        while (open.size() < missing) {
            open.addLast(newOrder(group.name(), Optional.empty()));
        }
        return Stream.concat(existing.stream(), open.stream());
    }

    /** A marked Machine is as good as gone once the replicas have been lowered for it. */
    private static List<MachineObject> staying(MachineGroup group) {
        List<MachineObject> machines = new ArrayList<>(group.lastingMachines());
        for (MachineObject machine : group.lastingMachines()) {
            if (machines.size() > group.replicas() && isMarked(machine)) {
                machines.remove(machine);
            }
        }
        return machines;
    }

    private static boolean isMarked(MachineObject machine) {
        return machine.annotation(machine.deleteAnnotation()).isPresent();
    }

    /** No Node can have the name of a Machine that has none yet. */
    private static String nameOf(MachineObject machine) {
        return machine.nodeName().isEmpty() ? "machine/" + machine.name() : machine.nodeName();
    }

    private Machine newOrder(String group, Optional<String> zone) {
        return new Machine("order/" + group + "-" + ++orderNumber, group, zone, Instant.now());
    }

    @Override
    public boolean hasFailed(Machine machine) {
        return failed.contains(machine.nodeName());
    }

    @Override
    public boolean findsItsGroups() {
        return true;
    }

    /** The replicas and the Machines without Nodes are left out, since {@link #machines} has them. */
    @Override
    public List<HasMetadata> groupObjects() {
        List<HasMetadata> objects = new ArrayList<>();
        for (MachineGroup group : groups) {
            objects.add(GroupObjects.describing(group, canChooseWhichGoes(group)));
            group.infrastructure().ifPresent(template -> objects.add(template.source()));
            group.machines().stream()
                    .filter(machine -> !machine.nodeName().isEmpty())
                    .forEach(machine -> objects.add(GroupObjects.member(group, machine)));
        }
        return objects;
    }

    /** During a rollout the controller shares a change of the replicas among the MachineSets, and a pool may have no Machines to mark. */
    private static boolean canChooseWhichGoes(MachineGroup group) {
        return (!group.machines().isEmpty() || group.poolNodes().isEmpty())
                && group.lastingMachines().stream()
                                .map(MachineObject::machineSet)
                                .distinct()
                                .count()
                        <= 1;
    }

    @Override
    public Machine create(NodeGroup nodeGroup, NodeTemplate template) {
        MachineGroup group = named(nodeGroup.name(), groups);
        management.scale(group, replicas -> {
            if (replicas >= group.maxSize()) {
                throw new IllegalStateException(group.object() + " is at its maximum size of " + group.maxSize());
            }
            return replicas + 1;
        });
        Machine order = newOrder(group.name(), template.zone());
        orders.computeIfAbsent(group.name(), unused -> new ArrayDeque<>()).addLast(order);
        return order;
    }

    private static MachineGroup named(String name, List<MachineGroup> groups) {
        return groups.stream()
                .filter(group -> group.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Cluster API has no group " + name));
    }

    @Override
    public void delete(Machine machine) {
        MachineGroup group = named(machine.group(), management.readGroups());
        Deque<Machine> open = orders.getOrDefault(group.name(), new ArrayDeque<>());
        if (open.contains(machine)) {
            cancelOrder(group);
            open.remove(machine);
            return;
        }
        if (!canChooseWhichGoes(group)) {
            throw new IllegalStateException(
                    group.object() + " is rolling out or has no Machines, so another machine might go");
        }
        staying(group).stream()
                .filter(candidate -> nameOf(candidate).equals(machine.nodeName()))
                .findFirst()
                .ifPresent(found -> remove(found, group));
    }

    private void cancelOrder(MachineGroup group) {
        int existing =
                Math.max(group.lastingMachines().size(), group.poolNodes().size());
        if (group.replicas() > existing) {
            lower(group);
        }
    }

    private void remove(MachineObject machine, MachineGroup group) {
        List<MachineObject> staying = staying(group);
        if (staying.size() != group.replicas()) {
            throw new IllegalStateException(
                    group.object() + " has " + staying.size() + " Machines for " + group.replicas() + " replicas");
        } else if (machine.nodeName().isEmpty() && hasJoined(machine)) {
            throw new IllegalStateException(machine + " has a Node that it does not name yet");
        }
        for (MachineObject other : staying) {
            if (isMarked(other) && !other.equals(machine)) {
                if (!other.annotation(other.deleteAnnotation()).equals(Optional.of(MARK))) {
                    throw new IllegalStateException(
                            other + " has the annotation " + other.deleteAnnotation() + ", and might go instead");
                }
                management.annotate(other, other.deleteAnnotation(), null);
            }
        }
        if (!isMarked(machine)) {
            management.annotate(machine, machine.deleteAnnotation(), MARK);
        }
        try {
            lower(group);
        } catch (RuntimeException failure) {
            // The write may have been made and only its answer lost. Without the mark, any Machine could then go.
            if (management.replicasOf(group) >= group.replicas()) {
                management.annotate(machine, machine.deleteAnnotation(), null);
            }
            throw failure;
        }
    }

    private void lower(MachineGroup group) {
        management.scale(group, replicas -> {
            if (replicas != group.replicas()) {
                throw new IllegalStateException("something else has scaled " + group.object() + " meanwhile");
            } else if (replicas <= group.minSize()) {
                throw new IllegalStateException(group.object() + " is at its minimum size of " + group.minSize());
            }
            return replicas - 1;
        });
    }

    private boolean hasJoined(MachineObject machine) {
        String providerId = machine.text("/spec/providerID");
        for (Node node : workload.nodes().list().getItems()) {
            Map<String, String> annotations = Fields.map(node.getMetadata().getAnnotations());
            if ((!providerId.isEmpty() && providerId.equals(node.getSpec().getProviderID()))
                    || machine.name().equals(annotations.get("cluster.x-k8s.io/machine"))) {
                return true;
            }
        }
        return false;
    }
}
