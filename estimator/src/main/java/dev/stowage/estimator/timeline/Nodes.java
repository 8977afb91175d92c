package dev.stowage.estimator.timeline;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The life of nodes: they come with their DaemonSet pods, and their other pods are evicted when they go. */
final class Nodes {
    private final World world;
    private final Script script;

    /** The CSINodes that have come before their nodes. */
    private final Map<String, Map<String, NodeCsiDriver>> earlyDrivers = new HashMap<>();

    private final Set<String> awaited = new HashSet<>();

    Nodes(World world, Script script) {
        this.script = script;
        this.world = world;
    }

    /** Adds or replaces a node. Its CSINode is another object and stays, and a bought node stays in its group. */
    void put(NodeSpec given) {
        Optional<NodeSpec> before = world.snapshot().getNodeInfo(given.name()).map(NodeInfo::spec);
        NodeSpec node = before.map(old -> merged(given, old))
                .orElseGet(() ->
                        given.withCsiDrivers(Objects.requireNonNullElse(earlyDrivers.remove(given.name()), Map.of())));
        world.live().putNode(node);
        world.fleet().join(node);
        List<Taint> evicting = node.taints().stream()
                .filter(taint -> taint.effect().equals(Taint.NO_EXECUTE)
                        && before.filter(old -> old.taints().contains(taint)).isEmpty())
                .toList();
        evict(
                node.name(),
                pod -> evicting.stream()
                        .anyMatch(taint ->
                                !taint.isToleratedBy(pod.shape().nodeRules().tolerations())));
        world.daemons().cover(node.name());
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
                .csiDrivers(old.csiDrivers())
                .planned(old.planned())
                .build();
    }

    /** Tells whether the node had drivers before. */
    boolean setDrivers(String name, Map<String, NodeCsiDriver> drivers) {
        Optional<NodeSpec> node = world.snapshot().getNodeInfo(name).map(NodeInfo::spec);
        node.ifPresent(found -> world.live().putNode(found.withCsiDrivers(drivers)));
        return !node.map(NodeSpec::csiDrivers)
                .orElseGet(() -> Objects.requireNonNullElse(earlyDrivers.put(name, drivers), Map.of()))
                .isEmpty();
    }

    /** Orders a node, which joins the cluster after its group's start-up time. */
    void buy(Offering offering) {
        NodeTemplate template = offering.template();
        String name = world.fleet().order(offering);
        world.logbook().changed();
        world.agenda().after(offering.group().startupTime(), () -> {
            // The Timeline may have deleted the node on its way, or applied one of its name.
            if (world.fleet().isStarting(name)) {
                NodeInfo node = template.emptyNode(name);
                world.logbook().trace(TraceEntry.Kind.NODE_READY, name, () -> "");
                world.logbook().changed();
                world.live().addNode(node);
                world.fleet().join(node.spec());
                world.daemons().cover(name, template);
            }
        });
    }

    /** A member that the input shows as starting, and that pods count on, gets ready unless the Timeline has a say about it. */
    void await(String name) {
        if (awaited.add(name) && !script.applies(ObjectId.of("Node", "", name))) {
            world.fleet()
                    .groups()
                    .groupOf(world.snapshot().nodeInfo(name).spec())
                    .ifPresent(group -> world.agenda()
                            .after(
                                    group.startupTime(),
                                    () -> world.snapshot().getNodeInfo(name).ifPresent(node -> complete(node, group))));
        }
    }

    private void complete(NodeInfo node, NodeGroup group) {
        NodeSpec own = node.spec();
        Optional<String> zone = Optional.ofNullable(own.labels().get(Labels.ZONE));
        NodeInfo model = group.templates()
                .find(template -> template.zone().equals(zone))
                .getOrElse(group.templates().head())
                .emptyNode(own.name());
        Map<String, String> labels = new HashMap<>(model.labels().toMap());
        labels.putAll(own.labels().toMap());
        world.logbook().trace(TraceEntry.Kind.NODE_READY, own.name(), () -> "");
        world.logbook().changed();
        model.slices().stream()
                .filter(slice -> node.slices().stream()
                        .noneMatch(present -> present.driver().equals(slice.driver())))
                .forEach(world.live().devices()::putSlice);
        if (own.csiDrivers().isEmpty()) {
            setDrivers(own.name(), model.spec().csiDrivers());
        }
        put(model.spec().toBuilder()
                .labels(Labels.of(labels))
                .annotations(own.annotations())
                .images(own.images())
                .csiDrivers(Map.of())
                .planned(false)
                .build());
    }

    /** Tells whether the node was there, or on its way. */
    boolean remove(String name) {
        if (world.snapshot().getNodeInfo(name).isPresent()) {
            world.snapshot()
                    .nodeInfo(name)
                    .pods()
                    .filter(pod -> pod.isDaemon() || pod.isMirror())
                    .forEach(pod -> world.pods().remove(pod.key(), Departure.Cause.RETIRED));
            evict(name, pod -> true);
            world.daemons().uncover(name);
            world.live().deleteNode(name);
        }
        world.logbook().changed();
        return world.fleet().leave(name);
    }

    private void evict(String node, Predicate<PodInfo> which) {
        world.snapshot()
                .nodeInfo(node)
                .pods()
                .filter(which)
                .sortBy(PodInfo::key)
                .forEach(pod -> world.pods().remove(pod.key(), Departure.Cause.EVICTED));
    }
}
