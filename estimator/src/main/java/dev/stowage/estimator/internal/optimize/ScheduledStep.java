package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.internal.drain.Cordon;
import dev.stowage.estimator.internal.drain.Rehearsed;
import dev.stowage.estimator.internal.drain.ReturnOrder;
import dev.stowage.estimator.internal.drain.ScheduledMoves.Play;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import io.vavr.control.Either;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the scheduler would make of a step whose new nodes are there: first it binds the pods that were pending, and then
 * the evicted ones.
 *
 * @param moves where the evicted pods go
 * @param seated where pods that were pending go
 */
record ScheduledStep(Vector<Assignment> moves, Vector<Assignment> seated) {
    /** The orders by which the other courses go on, in turn. */
    private static final List<ReturnOrder> ORDERS =
            List.of(ReturnOrder.SHUFFLED, ReturnOrder.BY_NAME, ReturnOrder.SHUFFLED, ReturnOrder.IN_REVERSE);

    /**
     * Every play must place all pods, and keep each workload's second node and zone. The snapshot is left as it was.
     *
     * @param course which of the {@link Courses} the snapshot is
     */
    static Either<Obstacle, ScheduledStep> of(
            Replacement replacement, List<PodInfo> waiting, ClusterSnapshot snapshot, Baseline baseline, int course) {
        Vector<String> leaving = replacement.leaving();
        List<String> bought =
                replacement.bought().map(Replacement.Purchase::name).asJava();
        return snapshot.tryOut(() -> {
            leaving.forEach(name -> Cordon.put(snapshot, name));
            PendingFirst pending =
                    new PendingFirst(leaving, snapshot, baseline).bind(bought.isEmpty() ? List.of() : waiting, bought);
            List<Vector<Assignment>> outcomes = new ArrayList<>();
            Rehearsed rehearsed = course == Courses.SHOWN
                    ? baseline.rehearsal().played(snapshot, leaving.asJava(), outcomes::add)
                    : baseline.rehearsal()
                            .played(
                                    snapshot,
                                    leaving.asJava(),
                                    Vector.of(new Play(ReturnOrder.SMALLEST_FIRST, course)),
                                    Vector.of(new Play(ORDERS.get(course % ORDERS.size()), course)),
                                    outcomes::add);
            if (!rehearsed.holds()) {
                return Either.left(
                        reasonFor(rehearsed.stranded().head(), !pending.seated().isEmpty()));
            }
            return outcomes.stream()
                    .flatMap(moves -> baseline.redundancy().lostBy(moves, leaving, snapshot).stream())
                    .findFirst()
                    .map(Either::<Obstacle, ScheduledStep>left)
                    .orElseGet(() -> Either.right(
                            new ScheduledStep(pending.moves().appendAll(rehearsed.placed()), pending.seated())));
        });
    }

    private static Obstacle reasonFor(Obstacle stranded, boolean afterPendingPods) {
        if (stranded.reason() != Obstacle.Reason.NO_PLACE_TO_MOVE_PODS) {
            return stranded;
        }
        return afterPendingPods
                ? Obstacle.of(
                                Obstacle.Reason.PENDING_PODS,
                                "pods that are pending today would take the room on its replacement")
                        .liftedBy("give the pending pods their nodes first; stowage plan says which")
                : new Obstacle(
                        Obstacle.Reason.STRANDED_BY_SCHEDULER,
                        stranded.pod(),
                        Vector.of("a cheaper packing exists, but the scheduler's own choices leave this pod no node"),
                        Optional.of("move this pod first; --assume-packed skips this check"));
    }
}
