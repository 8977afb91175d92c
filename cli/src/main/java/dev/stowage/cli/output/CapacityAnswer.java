package dev.stowage.cli.output;

import dev.stowage.estimator.capacity.Capacity;
import dev.stowage.simulator.explain.Rejection;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.List;

/** The answer of {@code stowage capacity}, for the pod or workload of this name. */
public record CapacityAnswer(String name, Capacity capacity) implements Answer {
    private static final int NODES_LISTED = 30;

    @Override
    public String kind() {
        return "Capacity";
    }

    @Override
    public Tree fields() {
        boolean isKnown = capacity.notEvaluated().isEmpty();
        return new Tree()
                .put("of", name)
                .put(isKnown ? "copies" : "atLeastCopies", capacity.copies())
                .put(isKnown ? "pods" : "atLeastPods", capacity.pods())
                .put("podsPerCopy", capacity.podsPerCopy())
                .put(
                        "nodes",
                        capacity.nodes()
                                .map(share ->
                                        new Tree().put("node", share.node()).put("pods", share.pods())))
                .put(
                        "limits",
                        capacity.limits()
                                .map(limit -> new Tree()
                                        .put("plugin", limit.plugin())
                                        .put("reasons", limit.reasons())
                                        .put("nodes", limit.nodes())
                                        .put("details", limit.details())));
    }

    @Override
    public void describe(Page page) {
        page.line(0, headline());
        capacity.limits()
                .take(1)
                .forEach(limit -> page.line(
                        0,
                        (capacity.pods() == 0 ? "The closest nodes say: " : "What runs out first: ")
                                + limit.reasons().mkString(", ") + "."));
        if (capacity.pods() > 0) {
            page.table(
                    List.of("NODE", "MORE PODS"),
                    capacity.nodes()
                            .sortBy(share -> -share.pods())
                            .take(NODES_LISTED)
                            .map(share -> List.of(share.node(), Integer.toString(share.pods()))));
        }
        if (capacity.nodes().size() > NODES_LISTED) {
            page.line(
                    0,
                    "and " + Phrases.count(capacity.nodes().size() - NODES_LISTED, "more node")
                            + ", which -o json lists");
        }
        if (!capacity.limits().isEmpty()) {
            page.heading("Why the next pod has no node");
        }
        for (Rejection limit : capacity.limits()) {
            page.line(
                    1,
                    Phrases.count(limit.nodes().size(), "node") + ", " + limit.plugin() + ": "
                            + (limit.details().isEmpty() ? limit.reasons() : limit.details()).mkString("; "));
        }
        capacity.notEvaluated().ifPresent(unknown -> {
            page.heading("Not evaluated");
            page.line(1, unknown.reason());
        });
    }

    private String headline() {
        boolean isKnown = capacity.notEvaluated().isEmpty();
        if (capacity.pods() == 0) {
            return isKnown ? "No room for another pod of " + name + "." : "There is no answer for " + name + ".";
        }
        return "Room for " + (isKnown ? "" : "at least ") + Phrases.count(capacity.pods(), "more pod") + " of " + name
                + (capacity.podsPerCopy() == 1
                        ? "."
                        : ": " + capacity.copies() + (capacity.copies() == 1 ? " whole copy" : " whole copies") + " of "
                                + capacity.podsPerCopy() + " pods.");
    }

    @Override
    public Seq<String> warnings() {
        return capacity.warnings();
    }

    @Override
    public Seq<Tree> notEvaluated() {
        return Vector.ofAll(capacity.notEvaluated().stream()).map(PodTrees::notEvaluated);
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return capacity.copies() == 0 || capacity.notEvaluated().isPresent();
    }
}
