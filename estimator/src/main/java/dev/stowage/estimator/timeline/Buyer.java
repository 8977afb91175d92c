package dev.stowage.estimator.timeline;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The autoscaler's scale-up: plans for the pending pods, with the nodes on their way counted in, and orders what the plan says. */
final class Buyer {
    private final World world;
    private final Planner planner;

    /** The starting node that each pod was planned for, in the plans' order. Packed afresh, the same pods might need more nodes. */
    private final Map<ObjectKey, String> promises = new LinkedHashMap<>();

    private Optional<Plan> lastPlan = Optional.empty();

    Buyer(World world, Planner planner, Limiter limiter) {
        this.world = world;
        this.planner = planner.withLimiter((group, nodes) ->
                limiter.roomFor(group, nodes.stream().map(this::asLimitsSeeIt).toList()));
    }

    /** A limit on one scale-up counts the planned nodes, and those of earlier scale-ups must not be among them. */
    private NodeInfo asLimitsSeeIt(NodeInfo node) {
        NodeSpec spec = node.spec();
        return spec.planned() && world.fleet().has(node.name())
                ? node.withSpec(spec.toBuilder().planned(false).build())
                : node;
    }

    Optional<Plan> lastPlan() {
        return lastPlan;
    }

    void look() {
        Map<ObjectKey, PodInfo> pending = new TreeMap<>();
        world.scheduler().pendingPods().forEach(pod -> pending.put(pod.key(), pod));
        promises.entrySet()
                .removeIf(promise ->
                        !pending.containsKey(promise.getKey()) || !world.fleet().isStarting(promise.getValue()));
        lastPlan = pending.isEmpty()
                ? Optional.empty()
                : Optional.of(world.snapshot().tryOut(() -> plan(pending)));
        lastPlan.ifPresent(this::order);
    }

    private Plan plan(Map<ObjectKey, PodInfo> pending) {
        ClusterSnapshot snapshot = world.snapshot();
        world.fleet().starting().forEach(node -> node.template().addTo(snapshot, world.runner(), node.name()));
        promises.entrySet()
                .removeIf(promise -> !world.runner()
                        .schedulePod(snapshot, requireNonNull(pending.get(promise.getKey())), promise.getValue())
                        .fits());
        pending.keySet().removeAll(promises.keySet());
        return planner.plan(snapshot, pending.values(), world.fleet().groups().all());
    }

    private void order(Plan plan) {
        Map<String, String> bought = new HashMap<>();
        for (ScaleUp scaleUp : plan.scaleUps()) {
            scaleUp.newNodes()
                    .forEach(node ->
                            bought.put(node.name(), world.nodes().buy(scaleUp.group(), scaleUp.templateOf(node))));
            world.logbook()
                    .trace(
                            TraceEntry.Kind.SCALED_UP,
                            scaleUp.group(),
                            () -> "by " + scaleUp.nodes() + ", for "
                                    + Phrases.some(scaleUp.newNodes()
                                            .flatMap(NewNode::pods)
                                            .toJavaStream()));
        }
        for (Assignment placement : plan.placements()) {
            String node = bought.getOrDefault(placement.node(), placement.node());
            if (world.fleet().isStarting(node)) {
                promises.put(placement.pod().key(), node);
            }
        }
        plan.upcomingNodes().forEach(world.nodes()::await);
        // The remark on members that are still starting is about an instant, and they do start here.
        plan.warnings().filter(unused -> plan.upcomingNodes().isEmpty()).forEach(world.logbook()::warn);
    }
}
