package dev.stowage.estimator.internal.search;

import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.FreeRoom;
import dev.stowage.estimator.internal.packing.Backlog;
import dev.stowage.simulator.SchedulerPluginRunner;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The best that a group's estimate could be, by sums of CPU, memory and pod slots alone.
 *
 * @param mostPods no packing places more
 * @param leastCost no packing of that many pods costs less in an hour
 */
record Prospect(NodeGroup group, int mostPods, double leastCost) {
    static final Comparator<Prospect> BEST_FIRST =
            Comparator.comparingInt(Prospect::mostPods).reversed().thenComparingDouble(Prospect::leastCost);

    /** Rounding must not lift the bound above a cost that equals it. */
    private static final double SLACK = 1e-9;

    /** An offering's room beside its DaemonSet pods. An unknown price ranks after all others. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Room(long[] free, double price) {
        static Room on(Offering offering) {
            long[] free = FreeRoom.within(offering.allocatable(), offering.daemonRequests());
            return new Room(
                    free, offering.pricePerHour().map(BigDecimal::doubleValue).orElse(Double.MAX_VALUE));
        }

        boolean holds(long[] demand) {
            return IntStream.range(0, free.length).allMatch(k -> demand[k] <= free[k]);
        }
    }

    static Prospect of(NodeGroup group, Backlog backlog, SchedulerPluginRunner runner) {
        List<Room> rooms = group.offerings().map(Room::on).asJava();
        int pods = 0;
        double[] total = new double[FreeRoom.WIDTH];
        for (int podClass = 0; podClass < backlog.classes().size(); podClass++) {
            long[] demand = FreeRoom.neededBy(backlog.classes().get(podClass).sample(), runner);
            int onExisting = backlog.roomOnExisting(podClass);
            int onNew = rooms.stream().anyMatch(room -> room.holds(demand))
                    ? backlog.classes().get(podClass).size() - onExisting
                    : 0;
            pods += onExisting + onNew;
            Arrays.setAll(total, k -> total[k] + (double) onNew * (double) demand[k]);
        }
        double cost = IntStream.range(0, total.length)
                .filter(k -> total[k] > 0)
                .mapToDouble(k -> rooms.stream()
                        .mapToDouble(room -> total[k] / (double) Math.max(1, room.free()[k]) * room.price())
                        .min()
                        .orElseThrow())
                .max()
                .orElse(0);
        return new Prospect(group, pods, Math.min(Double.MAX_VALUE, cost * (1 - SLACK)));
    }

    /** Whether the estimate places more pods than this group can, or as many for less. */
    boolean isBeatenBy(GroupEstimate estimate) {
        return estimate.placed() > mostPods
                || (estimate.placed() == mostPods
                        && estimate.costPerHour()
                                .filter(cost -> cost.doubleValue() < leastCost)
                                .isPresent());
    }
}
