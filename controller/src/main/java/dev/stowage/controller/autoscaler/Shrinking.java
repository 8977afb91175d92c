package dev.stowage.controller.autoscaler;

import dev.stowage.controller.provider.Machine;
import dev.stowage.estimator.drain.NodeDrain;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import io.vavr.collection.Vector;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the machines that go: those that have been unneeded for long enough, and those that never started. */
final class Shrinking {
    private static final Logger LOG = LoggerFactory.getLogger(Shrinking.class);

    private final Policy policy;
    private final ClusterApi api;
    private final Actions actions;
    private final Metrics metrics;
    private final Removals removals;
    private Map<String, Instant> unneededSince = Map.of();
    private Instant nextReview = Instant.MIN;

    Shrinking(Policy policy, ClusterApi api, Actions actions, Metrics metrics) {
        this.policy = policy;
        this.api = api;
        this.actions = actions;
        this.metrics = metrics;
        removals = new Removals(policy.drainer(), api, actions);
    }

    void run(Fleet fleet, Vector<String> starting, Instant now) {
        // A pod that could not be read would leave its node looking emptier than it is.
        if (!fleet.cluster().warnings().isEmpty()) {
            unneededSince = Map.of();
            return;
        }
        boolean isBusy = removals.advance(fleet, now);
        if (!now.isBefore(nextReview)) {
            nextReview = now.plus(policy.betweenReviews());
            Predicate<String> isUp = name -> !starting.contains(name)
                    && fleet.node(name).filter(node -> node.spec().ready()).isPresent();
            fleet.machines().values().stream()
                    .filter(machine -> !isUp.test(machine.nodeName())
                            && now.isAfter(machine.requestedAt().plus(policy.provisionTime())))
                    .forEach(machine -> giveUpOn(machine, fleet));
            if (!isBusy) {
                review(fleet, isUp, now);
            }
        }
    }

    private void giveUpOn(Machine machine, Fleet fleet) {
        String name = machine.nodeName();
        if (!actions.areAllowed()) {
            return;
        }
        Optional<Boolean> readyNow =
                api.node(name).map(node -> new CoreConverter().node(node).ready());
        if (readyNow.equals(fleet.node(name).map(node -> node.spec().ready()))
                && api.podsOn(name).stream().noneMatch(Removals::keepsItsNode)) {
            actions.backOff(
                    machine.group(),
                    name + " is not usable " + policy.provisionTime().toSeconds() + " seconds after it was asked for");
            actions.delete(machine);
        }
    }

    private void review(Fleet fleet, Predicate<String> isUp, Instant now) {
        Vector<String> unneeded = fleet.machines().isEmpty()
                ? Vector.empty()
                : policy.drainer()
                        .consolidate(
                                fleet.cluster(),
                                fleet.groups(),
                                node -> fleet.machines().containsKey(node.name()) && isUp.test(node.name()))
                        .removable()
                        .map(NodeDrain::name);
        Map<String, Instant> before = unneededSince;
        unneededSince =
                unneeded.toJavaStream().collect(Collectors.toMap(name -> name, name -> before.getOrDefault(name, now)));
        metrics.unneededNodes.set(unneeded.size());
        unneeded.filter(name -> !before.containsKey(name))
                .forEach(name -> LOG.info(actions.areAllowed() ? "{} is unneeded" : "would remove {}", name));
        for (String name : unneeded) {
            if (actions.areAllowed()
                    && !now.isBefore(before.getOrDefault(name, now).plus(policy.unneededTime()))) {
                unneededSince.remove(name);
                removals.begin(name, now);
            }
        }
    }
}
