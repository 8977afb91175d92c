package dev.stowage.estimator.timeline;

import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.ObjectKey;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Looks at the cluster on every tenth second, but skips the looks that would show it nothing new. */
final class Autoscaler {
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    private final World world;
    private final Buyer buyer;
    private final Optional<IdleNodes> idleNodes;
    private Duration firstFreeLook = Duration.ZERO;
    private OptionalLong seenVersion = OptionalLong.empty();

    Autoscaler(World world, Buyer buyer, Optional<IdleNodes> idleNodes) {
        this.world = world;
        this.buyer = buyer;
        this.idleNodes = idleNodes;
    }

    /** Empty if no look would lead to anything unless the cluster changes. */
    Optional<Duration> nextLook() {
        if (world.fleet().groups().all().isEmpty()) {
            return Optional.empty();
        }
        Optional<Duration> wanted =
                hasNews() ? Optional.of(world.agenda().now()) : idleNodes.flatMap(IdleNodes::nextDue);
        return wanted.map(time -> Collections.max(
                        List.of(time, firstFreeLook, world.agenda().now())))
                .map(Autoscaler::firstLookFrom);
    }

    private static Duration firstLookFrom(Duration time) {
        long interval = INTERVAL.toSeconds();
        return Duration.ofSeconds((time.plus(INTERVAL).minusNanos(1).toSeconds() / interval) * interval);
    }

    /** Tells whether it looked. */
    boolean lookIfDue() {
        Duration now = world.agenda().now();
        if (!nextLook().equals(Optional.of(now))) {
            return false;
        }
        firstFreeLook = now.plus(INTERVAL);
        if (hasNews()) {
            seenVersion = OptionalLong.of(world.logbook().version());
            buyer.look();
        }
        idleNodes.ifPresent(IdleNodes::look);
        return true;
    }

    private boolean hasNews() {
        return !seenVersion.equals(OptionalLong.of(world.logbook().version()));
    }

    /** Why the last plan had no node for those of its pods that are among these. */
    Vector<Unplaced> unplaced(Set<ObjectKey> pods) {
        return buyer.lastPlan()
                .map(Plan::unplaced)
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
        return buyer.lastPlan()
                .map(Plan::notEvaluated)
                .orElse(Vector.empty())
                .filter(entry -> pods.contains(entry.pod().key()));
    }
}
