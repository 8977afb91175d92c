package dev.stowage.controller.autoscaler;

import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.controller.live.LiveView;
import dev.stowage.controller.provider.Machine;
import dev.stowage.controller.provider.NodeProvider;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.autoscaler.Decider;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision;
import dev.stowage.estimator.internal.autoscaler.ScalingMemory;
import dev.stowage.estimator.internal.autoscaler.ScalingView;
import io.vavr.collection.Vector;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** Drives the autoscaler's decision on a live cluster. It holds only what may be forgotten, so a new leader starts with a new one. */
final class Loop {
    private final LiveSnapshot live;
    private final GroupFeed groupFeed;
    private final Settings settings;
    private final NodeProvider provider;
    private final Actions actions;
    private final InstantSource clock;
    private final Removals removals;
    private final Reporter reporter;
    private ScalingMemory memory = ScalingMemory.EMPTY;

    Loop(
            LiveSnapshot live,
            GroupFeed groupFeed,
            Settings settings,
            NodeProvider provider,
            Actions actions,
            InstantSource clock) {
        this.live = live;
        this.groupFeed = groupFeed;
        this.settings = settings;
        this.provider = provider;
        this.actions = actions;
        this.clock = clock;
        removals = new Removals(actions);
        reporter = new Reporter(actions);
    }

    /** Returns the warnings about the cluster and its groups. */
    Vector<String> runOnce() {
        List<Machine> bought = provider.machines();
        groupFeed.update(provider.groupObjects());
        try (WokenPods woken = new WokenPods(live.queue())) {
            LiveView seen = live.view();
            Instant now = clock.instant();
            NodeGroups groups = seen.groups().declared();
            ManagedMachines machines = new ManagedMachines(bought, seen.cluster(), groups);
            // A pod that could not be read would leave its node looking emptier than it is.
            boolean isWhole = seen.cluster().warnings().isEmpty();
            ScalingView view = new ScalingView(
                    seen.cluster(),
                    groups,
                    seen.revision(),
                    machines.orders(provider),
                    node -> isWhole && machines.has(node),
                    removals.leaving(seen.cluster(), groups),
                    woken.others());
            ScalingDecision decision = new Decider(settings.withNow(now)).decide(view, memory, now);
            memory = decision.memory();
            decision.up().plan().ifPresent(plan -> woken.learnObstacles(plan, view, settings.runner()));
            reporter.report(view, decision, memory.backedOffGroups(now));
            decision.up().failures().forEach(failure -> giveUp(failure, machines, now));
            buy(decision.up(), view, now);
            removals.carryOut(decision.down(), machines, now);
            return groups.warnings().appendAll(seen.cluster().warnings());
        }
    }

    /** The view may lag, so the API server has the last word on whether the machine is of any use. */
    private void giveUp(ScalingDecision.Failure failure, ManagedMachines machines, Instant now) {
        Machine machine = machines.named(failure.node());
        if (actions.areAllowed()
                && actions.readinessOf(failure.node()).equals(machines.readinessOf(failure.node()))
                && actions.podsKeeping(failure.node()).isEmpty()) {
            if (failure.isNew()) {
                backOff(failure.group(), failure.cause(), now);
            }
            removals.attempt(failure.node(), () -> actions.delete(machine));
        }
    }

    private void buy(ScalingDecision.Growth growth, ScalingView view, Instant now) {
        List<ScalingDecision.Purchase> made = new ArrayList<>();
        for (ScalingDecision.Purchase purchase : growth.purchases()) {
            String group = purchase.offering().group().name();
            if (actions.areAllowed() && !memory.backedOffGroups(now).contains(group)) {
                actions.create(purchase.offering())
                        .ifPresentOrElse(refusal -> backOff(group, refusal, now), () -> made.add(purchase));
            }
        }
        growth.plan().ifPresent(plan -> reporter.tellPods(Vector.ofAll(made), plan, view.cluster()));
    }

    private void backOff(String group, String cause, Instant now) {
        memory = memory.afterFailure(group, now);
        reporter.reportFailure(group, cause);
    }
}
