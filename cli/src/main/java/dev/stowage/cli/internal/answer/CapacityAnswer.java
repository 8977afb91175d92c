package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.capacity.Capacity;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;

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
                .put("limits", capacity.limits().map(PodTrees::rejection));
    }

    @Override
    public Document document() {
        Document document = new Document(headline());
        capacity.limits()
                .take(1)
                .forEach(limit ->
                        document.note((capacity.pods() == 0 && !limit.nodes().isEmpty()
                                        ? "The closest nodes say: "
                                        : "What runs out first: ")
                                + limit.reasons().mkString(", ") + "."));
        Table nodes = new Table("Node", "More pods").limit(NODES_LISTED);
        int most = capacity.nodes().map(share -> share.pods()).fold(0, Math::max);
        capacity.nodes()
                .sortBy(share -> -share.pods())
                .forEach(share -> nodes.row(share.node(), Table.bar(share.pods(), share.pods(), most)));
        return document.add(nodes)
                .section(
                        "Why the next pod has no node",
                        Block.list(capacity.limits().flatMap(PodBlocks::rejection)));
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
    public Seq<NotEvaluated> notEvaluated() {
        return Vector.ofAll(capacity.notEvaluated().stream());
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return capacity.copies() == 0;
    }
}
