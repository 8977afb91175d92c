package dev.stowage.estimator.internal.timeline.world;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.machines.StartingNodes;
import dev.stowage.estimator.internal.timeline.script.Script;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.internal.workloads.PodFactory;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The life of nodes: they come with their DaemonSet pods, and their other pods are evicted when they go. */
final class NodeLifecycle {
    private final World world;
    private final Script script;

    /** Those that the Timeline has deleted, which the templates of nodes on their way still show. */
    private final Set<ObjectKey> deletedDaemonSets = new HashSet<>();

    private final Set<String> awaited = new HashSet<>();

    NodeLifecycle(World world, Script script) {
        this.script = script;
        this.world = world;
    }

    /** Adds or replaces a node. Its CSINode is another object and stays, and a bought node stays in its group. */
    void put(NodeSpec given) {
        Optional<NodeSpec> before = world.snapshot().getNodeInfo(given.name()).map(NodeInfo::spec);
        world.state()
                .put(
                        Kinds.NODE,
                        new ObjectKey("", given.name()),
                        before.map(old -> merged(given, old)).orElse(given));
        NodeSpec node = world.snapshot().nodeInfo(given.name()).spec();
        world.nodeLog().join(node);
        world.controllers().nodeApplied(before, node);
    }

    private static NodeSpec merged(NodeSpec given, NodeSpec old) {
        Map<String, String> annotations = new HashMap<>(
                old.planned()
                        ? old.annotations()
                                .retain(key -> key.startsWith("stowage.dev/"))
                                .toMap()
                        : Map.of());
        annotations.putAll(given.annotations().toMap());
        return given.toBuilder()
                .annotations(Labels.of(annotations))
                .planned(old.planned())
                .build();
    }

    void forgetDaemonSet(ObjectKey key) {
        deletedDaemonSets.add(key);
    }

    /** Orders a node, which joins the cluster after its group's start-up time. */
    void buy(Offering offering) {
        NodeTemplate template = offering.template();
        String name = world.nodeLog().order(offering);
        world.logbook().changed();
        world.agenda().after(offering.group().startupTime(), () -> {
            // The Timeline may have deleted the node on its way, or applied one of its name.
            if (world.nodeLog().isStarting(name)) {
                NodeInfo node = template.emptyNode(name);
                world.logbook().trace(TraceEntry.Kind.NODE_READY, name, () -> "");
                world.logbook().changed();
                world.live().addNode(node);
                world.nodeLog().join(node.spec());
                template.daemons().stream()
                        .filter(this::isKnownOnlyByItsPods)
                        .forEach(pod -> world.pods()
                                .seat(PodFactory.pinned(pod.replacement(pod.name() + "-" + name), name), name));
                world.controllers().nodeApplied(Optional.of(node.spec()), node.spec());
            }
        });
    }

    /** A starting member or launched NodeClaim of the input that pods count on gets ready unless the Timeline has a say about it. */
    void await(String name) {
        if (awaited.add(name) && !script.applies(new ObjectId("Node", new ObjectKey("", name)))) {
            if (world.snapshot().getNodeInfo(name).isEmpty()) {
                put(world.nodeLog()
                        .groups()
                        .all()
                        .flatMap(NodeGroup::launched)
                        .find(claim -> claim.name().equals(name))
                        .get());
            }
            world.nodeLog()
                    .groups()
                    .groupOf(world.snapshot().nodeInfo(name).spec())
                    .ifPresent(group -> world.agenda()
                            .after(
                                    group.startupTime(),
                                    () -> world.snapshot().getNodeInfo(name).ifPresent(node -> complete(node, group))));
        }
    }

    private void complete(NodeInfo node, NodeGroup group) {
        NodeInfo ready = StartingNodes.whenReady(node, group);
        world.logbook().trace(TraceEntry.Kind.NODE_READY, node.name(), () -> "");
        world.logbook().changed();
        ready.slices().stream()
                .skip(node.slices().size())
                .forEach(slice -> world.state().put(Kinds.RESOURCE_SLICE, new ObjectKey("", slice.name()), slice));
        if (node.spec().csiDrivers().isEmpty()) {
            world.live().putNode(node.spec().withCsiDrivers(ready.spec().csiDrivers()));
        }
        put(ready.spec().withCsiDrivers(Map.of()));
    }

    /** Tells whether the node was there, or on its way. */
    boolean remove(String name) {
        if (world.snapshot().getNodeInfo(name).isPresent()) {
            world.controllers().nodeDeleted(name);
            world.live().deleteNode(name);
        }
        world.logbook().changed();
        return world.nodeLog().leave(name);
    }

    /** Whether a template's pod is a static one, or of a DaemonSet that only the group's members show. */
    private boolean isKnownOnlyByItsPods(PodInfo pod) {
        ObjectTables objects = world.state().objects();
        return !pod.isDaemon()
                || objects.controllerOf(pod)
                        .filter(id -> objects.workload(id).isPresent() || deletedDaemonSets.contains(id.key()))
                        .isEmpty();
    }
}
