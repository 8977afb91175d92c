package dev.stowage.estimator.plan;

import dev.stowage.simulator.framework.Verdict;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Takes a model's nodes through the filters. A pod that they refuse finds another node by first-fit. */
final class Realisation {
    private final Model model;
    private final Draft draft;
    private final List<Load> loads;
    /** The draft's position of each load that has a pod so far. */
    private final Map<Integer, Integer> positions = new HashMap<>();

    private Realisation(Model model, List<Load> loads, Draft draft) {
        this.model = model;
        this.loads = loads;
        this.draft = draft;
    }

    /** With the model's fixed nodes too. */
    static Proposal of(Model model, List<Load> loads) {
        return Draft.propose(model.market(), draft -> {
            new Realisation(
                            model,
                            Stream.concat(model.fixed().stream(), loads.stream())
                                    .toList(),
                            draft)
                    .run();
            Filling.CHEAPEST.complete(draft, model.market());
        });
    }

    /** Items take turns, since a spread lets a zone go on only when the others have caught up. */
    private void run() {
        SortedMap<Integer, Deque<Integer>> seats =
                new TreeMap<>(Comparator.comparingInt(model::classOf).thenComparingInt(item -> item));
        for (int load = 0; load < loads.size(); load++) {
            for (int item : loads.get(load).items()) {
                seats.computeIfAbsent(item, unused -> new ArrayDeque<>()).add(load);
            }
        }
        while (!seats.isEmpty()) {
            int before = draft.placed();
            seats.forEach((item, queue) -> seat(model.classOf(item), queue));
            if (draft.placed() == before) {
                seats.values().forEach(Deque::pollFirst);
            }
            seats.values().removeIf(Deque::isEmpty);
        }
    }

    private void seat(int podClass, Deque<Integer> queue) {
        while (!queue.isEmpty() && draft.waiting(podClass) > 0) {
            Verdict verdict = place(podClass, queue.getFirst());
            if (verdict.fits() || verdict.isLasting()) {
                queue.removeFirst();
            } else if (!draft.placeOnExisting(podClass)) {
                return;
            }
        }
        queue.clear();
    }

    private Verdict place(int podClass, int load) {
        Integer position = positions.get(load);
        if (position != null) {
            return draft.placeOn(podClass, position);
        }
        Verdict verdict = draft.placeOnAnother(podClass, loads.get(load).offer());
        if (verdict.fits()) {
            positions.put(load, draft.nodes() - 1);
        }
        return verdict;
    }
}
