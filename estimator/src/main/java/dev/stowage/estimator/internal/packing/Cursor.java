package dev.stowage.estimator.internal.packing;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.ClusterSnapshot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How far one class of pods has got through the bins. It holds while pods and nodes are only added.
 *
 * <p>A bin whose rejection lasts is never tried again. One whose rejection may be cured is parked with the others that
 * share its cause, and one try settles them all. So a placement costs about the same however many bins there are.
 */
final class Cursor {
    private final ClusterSnapshot snapshot;
    private final Bins bins;
    private final long[] demand;
    private final StepBudget budget;
    private final Map<Object, Deque<Integer>> parked = new LinkedHashMap<>(2);
    private int next;
    private Verdict doubt = Verdict.FITS;

    Cursor(ClusterSnapshot snapshot, Bins bins, long[] demand, StepBudget budget) {
        this.snapshot = snapshot;
        this.bins = bins;
        this.demand = demand;
        this.budget = budget;
    }

    /** Places the cycle's pod in a bin that takes it, and returns that bin. */
    OptionalInt place(SchedulingCycle cycle) {
        if (!cycle.preFilterVerdict().fits()) {
            note(cycle.preFilterVerdict());
            return OptionalInt.empty();
        }
        OptionalInt reopened = parked.isEmpty() ? OptionalInt.empty() : retryParked(cycle);
        if (reopened.isPresent()) {
            return reopened;
        }
        while ((next = bins.firstThatMayHold(next, demand)) < bins.size()) {
            Verdict verdict = tryBin(cycle, next);
            if (verdict.fits()) {
                return OptionalInt.of(next);
            } else if (verdict.outcome() == Verdict.Outcome.NOT_EVALUATED && budget.isSpent()) {
                break;
            }
            park(next++, verdict);
        }
        return OptionalInt.empty();
    }

    private OptionalInt retryParked(SchedulingCycle cycle) {
        for (Object cause : List.copyOf(parked.keySet())) {
            Deque<Integer> waiting = requireNonNull(parked.get(cause));
            while (!waiting.isEmpty()) {
                int bin = waiting.getFirst();
                if (bins.mayHold(bin, demand)) {
                    Verdict verdict = tryBin(cycle, bin);
                    if (verdict.fits()) {
                        return OptionalInt.of(bin);
                    } else if (mayBeCured(verdict) && causeOf(bin, verdict).equals(cause)) {
                        break;
                    }
                    park(bin, verdict);
                }
                waiting.removeFirst();
            }
            if (waiting.isEmpty()) {
                parked.remove(cause);
            }
        }
        return OptionalInt.empty();
    }

    private Verdict tryBin(SchedulingCycle cycle, int bin) {
        Verdict verdict = budget.tryNode(cycle, snapshot.nodeInfo(bins.name(bin)));
        if (verdict.fits()) {
            bins.take(bin, demand);
        }
        note(verdict);
        return verdict;
    }

    private void note(Verdict verdict) {
        if (verdict.outcome() != Verdict.Outcome.REJECTED && verdict.outcome().compareTo(doubt.outcome()) > 0) {
            doubt = verdict;
        }
    }

    private void park(int bin, Verdict verdict) {
        if (mayBeCured(verdict)) {
            parked.computeIfAbsent(causeOf(bin, verdict), unused -> new ArrayDeque<>())
                    .add(bin);
        }
    }

    static boolean mayBeCured(Verdict verdict) {
        return verdict.outcome() == Verdict.Outcome.REJECTED && !verdict.isLasting();
    }

    private static Object causeOf(int bin, Verdict verdict) {
        return verdict.sharedCause().orElse(bin);
    }

    /** The nodes that still have room, and whose refusal may yet be cured. */
    List<String> parkedNodes() {
        return parked.values().stream()
                .flatMap(Deque::stream)
                .filter(bin -> bins.mayHold(bin, demand))
                .map(bins::name)
                .toList();
    }

    /** The error or "not evaluated" that some bin gave, if any did: that no bin took a pod then proves nothing. */
    Optional<Verdict> doubt() {
        return doubt.fits() ? Optional.empty() : Optional.of(doubt);
    }
}
