package dev.stowage.controller.autoscaler;

import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.controller.provider.Machine;
import dev.stowage.controller.provider.NodeProvider;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.testdata.Nodes;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A provider whose machines join only when a test says so, with the API server that they join. It feeds a live snapshot. */
final class FakeCloud implements NodeProvider, ApiServer {
    final Map<String, Machine> machines = new TreeMap<>();
    final Set<String> soldOut = new HashSet<>();
    final List<String> writes = new ArrayList<>();

    /** Pods that the API server has, and the informers have not yet told of. */
    final List<Pod> unseenPods = new ArrayList<>();

    private final Map<String, Node> nodes = new TreeMap<>();
    private final Map<String, Pod> pods = new TreeMap<>();
    private final LiveSnapshot live;
    private final Supplier<Instant> clock;
    private final Map<String, Integer> created = new TreeMap<>();

    /** Whether evicted pods leave with no grace period. */
    boolean evictsAtOnce;

    FakeCloud(LiveSnapshot live, Supplier<Instant> clock) {
        this.live = live;
        this.clock = clock;
    }

    void put(Node node) {
        nodes.put(node.getMetadata().getName(), node);
        live.put(node);
    }

    void put(Pod pod) {
        pods.put(pod.getMetadata().getName(), pod);
        live.put(pod);
    }

    void deletePod(String name) {
        live.remove(pods.remove(name));
    }

    /** A machine of the provider's that has joined. */
    void addMachine(String name, String group) {
        machines.put(name, new Machine(name, group, Optional.empty(), clock.get()));
        put(Nodes.node(name).pool(group).build());
    }

    @Override
    public List<Machine> machines() {
        return List.copyOf(machines.values());
    }

    @Override
    public Machine create(NodeGroup group, NodeTemplate template) {
        if (soldOut.contains(group.name())) {
            writes.add("refused " + group.name());
            throw new IllegalStateException("sold out");
        }
        Machine machine = new Machine(
                group.newNodeName(created.merge(group.name(), 1, Integer::sum)),
                group.name(),
                template.zone(),
                clock.get());
        machines.put(machine.nodeName(), machine);
        writes.add("create " + group.name());
        return machine;
    }

    @Override
    public void delete(Machine machine) {
        machines.remove(machine.nodeName());
        Optional.ofNullable(nodes.remove(machine.nodeName())).ifPresent(live::remove);
        writes.add("delete " + machine.nodeName());
    }

    @Override
    public Optional<Node> node(String name) {
        return Optional.ofNullable(nodes.get(name));
    }

    @Override
    public List<Pod> podsOn(String node) {
        return Stream.concat(pods.values().stream(), unseenPods.stream())
                .filter(pod -> node.equals(pod.getSpec().getNodeName()))
                .toList();
    }

    @Override
    public void taint(String node, Taint taint) {
        put(nodes.get(node)
                .edit()
                .editSpec()
                .addNewTaint(taint.effect(), taint.key(), null, taint.value())
                .endSpec()
                .build());
        writes.add("taint " + node);
    }

    @Override
    public void untaint(String node, String key) {
        put(nodes.get(node)
                .edit()
                .editSpec()
                .removeMatchingFromTaints(taint -> taint.getKey().equals(key))
                .endSpec()
                .build());
        writes.add("untaint " + node);
    }

    @Override
    public void awaitScheduler() {}

    @Override
    public boolean evict(Pod pod) {
        put(pod.edit()
                .editMetadata()
                .withDeletionTimestamp(clock.get().toString())
                .endMetadata()
                .build());
        if (evictsAtOnce) {
            deletePod(pod.getMetadata().getName());
        }
        return writes.add("evict " + pod.getMetadata().getName());
    }

    @Override
    public void tell(ObjectKey pod, String reason, String message) {
        if (reason.equals("NotTriggerScaleUp")) {
            writes.add("tell " + pod.name() + ": " + message);
        }
    }
}
