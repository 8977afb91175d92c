package dev.stowage.simulator.internal.plugins.noderesources;

import java.util.List;

/** How full a node NodeResourcesFit prefers. */
public sealed interface ScoringStrategy {
    /** The score for one resource of which the node would have this much in use, at most all that is allocatable. */
    long score(long used, long allocatable);

    /** Prefers empty nodes. */
    record LeastAllocated() implements ScoringStrategy {
        @Override
        public long score(long used, long allocatable) {
            return percent(allocatable - used, allocatable);
        }
    }

    /** Prefers full nodes. */
    record MostAllocated() implements ScoringStrategy {
        @Override
        public long score(long used, long allocatable) {
            return percent(used, allocatable);
        }
    }

    /** Follows straight lines between points, which come by rising utilisation. It is flat outside them. */
    record RequestedToCapacityRatio(List<Point> shape) implements ScoringStrategy {
        /** The score, from 0 to 10, at a utilisation from 0 to 100. */
        public record Point(int utilization, int score) {
            private long scaled() {
                return score * 10L;
            }
        }

        public RequestedToCapacityRatio {
            shape = List.copyOf(shape);
        }

        @Override
        public long score(long used, long allocatable) {
            long utilization = percent(used, allocatable);
            Point left = shape.get(0);
            for (int i = 1; i < shape.size() && utilization > left.utilization(); i++) {
                Point right = shape.get(i);
                if (utilization <= right.utilization()) {
                    return left.scaled()
                            + (right.scaled() - left.scaled())
                                    * (utilization - left.utilization())
                                    / (right.utilization() - left.utilization());
                }
                left = right;
            }
            return left.scaled();
        }
    }

    private static long percent(long part, long whole) {
        return part <= Long.MAX_VALUE / 100 ? part * 100 / whole : part / (whole / 100);
    }
}
