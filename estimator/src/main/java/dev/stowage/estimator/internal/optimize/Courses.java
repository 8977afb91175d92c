package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.drain.Obstacle;
import io.vavr.collection.Vector;
import java.util.Optional;

/**
 * Several courses that the same steps may take. The scheduler breaks ties at random and pods return in any order, so after
 * a few steps a real cluster differs from the one that the answer shows. A step that was fitted to that one alone would
 * often strand a pod. So each course goes on from its own placements, and a step is taken only if it holds in all.
 */
final class Courses {
    /** The number of the course whose moves the answer has. */
    static final int SHOWN = 0;

    private static final int MOST = 64;

    /** The pods times the nodes, over all the other courses. Chance evens out in a large cluster. */
    private static final long WORK = 2_000_000;

    private final Vector<SteppedCluster> all;

    Courses(Baseline baseline, int others) {
        all = Vector.rangeClosed(SHOWN, others).map(course -> new SteppedCluster(baseline, course));
    }

    /** How many courses to follow beside the one that is shown. A few pods can go only a few ways, and a packing only one. */
    static int affordable(Baseline baseline) {
        long size = Math.max(1, (long) baseline.movablePods() * baseline.nodes().size());
        return baseline.settings().assumesPacked()
                ? 0
                : (int) Math.min(Math.min(MOST, 2L * baseline.movablePods()), WORK / size);
    }

    SteppedCluster shown() {
        return all.get(SHOWN);
    }

    /** Takes the replacement's steps in every course, or else changes nothing and says why not. */
    Optional<Obstacle> take(Replacement replacement) {
        return take(replacement, all);
    }

    private static Optional<Obstacle> take(Replacement replacement, Vector<SteppedCluster> courses) {
        return courses.isEmpty()
                ? Optional.empty()
                : courses.head().take(replacement, () -> take(replacement, courses.tail()));
    }

    /** As {@link #take}, but nothing changes either way. */
    Optional<Obstacle> rehearse(Replacement replacement) {
        return all.toJavaStream()
                .flatMap(course -> course.rehearse(replacement).stream())
                .findFirst();
    }
}
