package dev.stowage.estimator.internal.timeline.world;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.internal.autoscaler.Decider;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision.Purchase;
import dev.stowage.estimator.internal.autoscaler.ScalingMemory;
import dev.stowage.estimator.internal.autoscaler.ScalingView;
import dev.stowage.estimator.internal.timeline.log.Agenda;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.ObjectKey;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Drives the autoscaler's decision on the virtual clock. It looks at every multiple of the scan interval, but skips the looks that
 * would show it nothing new. Evictions take no time here, so a removal ends in the look that begins it.
 */
final class VirtualAutoscaler {
    private final World world;
    private final Settings settings;
    private final Duration interval;
    private ScalingMemory memory = ScalingMemory.EMPTY;
    private Duration firstFreeLook = Duration.ZERO;
    private OptionalLong seenVersion = OptionalLong.empty();
    private Optional<Duration> nextDue = Optional.empty();
    private Optional<Plan> lastPlan = Optional.empty();

    VirtualAutoscaler(World world, Settings settings) {
        this.world = world;
        this.settings = settings;
        interval = settings.scanInterval();
    }

    /** Empty if no look would lead to anything unless the cluster changes. */
    Optional<Duration> nextLook() {
        if (world.nodeLog().groups().all().isEmpty()) {
            return Optional.empty();
        }
        Duration now = world.agenda().now();
        boolean hasNews = !seenVersion.equals(OptionalLong.of(world.logbook().version()));
        return (hasNews ? Optional.of(now) : nextDue)
                .map(time -> Collections.max(List.of(time, firstFreeLook, now)))
                .map(time -> interval.multipliedBy(-Math.floorDiv(-time.toMillis(), interval.toMillis())));
    }

    /** Tells whether it looked. */
    boolean lookIfDue() {
        Duration now = world.agenda().now();
        if (!nextLook().equals(Optional.of(now))) {
            return false;
        }
        firstFreeLook = now.plus(interval);
        seenVersion = OptionalLong.of(world.logbook().version());
        // The ages of the input's nodes and pods grow as the run goes on.
        Settings current =
                settings.now().map(start -> settings.withNow(start.plus(now))).orElse(settings);
        ScalingDecision decision =
                new Decider(current).decide(view(), memory, world.agenda().instant());
        memory = decision.memory();
        nextDue = decision.nextDue().map(Agenda::timeOf);
        lastPlan = decision.up().plan();
        grow(decision.up());
        shrink(decision.down());
        return true;
    }

    private ScalingView view() {
        return new ScalingView(
                world.dump(),
                world.nodeLog().groups(),
                world.logbook().version(),
                Vector.ofAll(world.nodeLog().starting()),
                node -> true,
                Map.of(),
                Set.of());
    }

    private void grow(ScalingDecision.Growth growth) {
        for (ScalingDecision.Failure failure : growth.failures()) {
            memory = memory.afterFailure(failure.group(), world.agenda().instant());
            world.logbook()
                    .warn("nodes of the group " + failure.group()
                            + " take longer to start than --max-node-provision-time, so they are given up");
            remove(failure.node(), failure.group(), failure.cause());
        }
        Set<String> backedOff = memory.backedOffGroups(world.agenda().instant());
        for (NodeGroup group : world.nodeLog().groups().all()) {
            Vector<Purchase> bought = growth.purchases()
                    .filter(purchase -> purchase.offering().group().equals(group));
            if (bought.isEmpty() || backedOff.contains(group.name())) {
                continue;
            }
            bought.forEach(purchase -> world.nodes().buy(purchase.offering()));
            world.logbook()
                    .trace(
                            TraceEntry.Kind.SCALED_UP,
                            group,
                            () -> "by " + bought.size() + ", for "
                                    + Phrases.some(
                                            bought.flatMap(Purchase::pods).toJavaStream()));
        }
        growth.starting().forEach(world.nodes()::await);
        growth.plan().ifPresent(plan -> plan.warnings().forEach(world.logbook()::warn));
    }

    private void shrink(ScalingDecision.Shrinkage shrinkage) {
        shrinkage
                .kept()
                .forEach(node -> node.obstacle()
                        .ifPresent(obstacle -> world.logbook()
                                .trace(TraceEntry.Kind.KEPT, node.name(), () -> ScalingDecision.describe(obstacle))));
        for (ScalingDecision.Removal removal : shrinkage.removals()) {
            remove(
                    removal.drain().name(),
                    removal.group(),
                    "unneeded for " + Durations.format(removal.unneededFor().orElseThrow()));
        }
    }

    private void remove(String node, String group, String cause) {
        world.logbook().trace(TraceEntry.Kind.SCALED_DOWN, node, () -> cause);
        world.churn()
                .note(
                        "nodes of the group " + group + " are added and removed",
                        world.nodeLog().sizeOf(group));
        world.nodes().remove(node);
    }

    /** Why the last plan had no node for those of its pods that are among these. */
    Vector<Unplaced> unplaced(Set<ObjectKey> pods) {
        return lastPlan.map(Plan::unplaced)
                .orElse(Vector.empty())
                .map(entry -> new Unplaced(
                        entry.pods().filter(pod -> pods.contains(pod.key())),
                        entry.cause(),
                        entry.plugin(),
                        entry.reasons(),
                        entry.details()))
                .filter(entry -> !entry.pods().isEmpty());
    }

    /** Those of these pods for which the last plan had no answer. */
    Vector<NotEvaluated> notEvaluated(Set<ObjectKey> pods) {
        return lastPlan.map(Plan::notEvaluated)
                .orElse(Vector.empty())
                .filter(entry -> pods.contains(entry.pod().key()));
    }
}
