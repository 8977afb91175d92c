package dev.stowage.estimator;

import dev.stowage.snapshot.model.PodInfo;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;

/** Proposes the orders in which first-fit takes the classes of pods. The best packing of any of them is the answer. */
@FunctionalInterface
public interface PodOrderer {
    /**
     * How much of a new node one pod of a class takes, as shares from 0 to 1 of each resource and kind of device.
     *
     * @param pod one that stands for the class
     * @param totalShare the sum of the shares
     * @param largestShare the largest of them
     * @param scarceShare their sum, each weighted by how much all the pods together ask for that resource
     * @param perNode how many a node can hold, if a rule such as anti-affinity makes that fewer than would fit by size
     */
    record Size(PodInfo pod, double totalShare, double largestShare, double scarceShare, OptionalInt perNode) {}

    /** At least one order. Ties go by the pods' names. */
    List<Comparator<Size>> orders();

    /** The largest first, by each measure of size; and each again with the classes that are limited per node ahead of all others. */
    static PodOrderer decreasing() {
        Comparator<Size> byTotal = Comparator.comparingDouble(Size::totalShare).reversed();
        Comparator<Size> byScarcity =
                Comparator.comparingDouble(Size::scarceShare).reversed();
        Comparator<Size> byLargest =
                Comparator.comparingDouble(Size::largestShare).reversed().thenComparing(byTotal);
        Comparator<Size> limitedFirst =
                Comparator.comparingInt(size -> size.perNode().orElse(Integer.MAX_VALUE));
        return () -> List.of(
                byScarcity,
                limitedFirst.thenComparing(byScarcity),
                byLargest,
                byTotal,
                limitedFirst.thenComparing(byLargest),
                limitedFirst.thenComparing(byTotal));
    }
}
