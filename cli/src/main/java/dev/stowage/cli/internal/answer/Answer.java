package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.HashMap;
import io.vavr.collection.Map;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Optional;

/** What one question has to say. {@link Report} adds what every answer has, such as the warnings and what is not evaluated. */
public interface Answer {
    /** The {@code kind} of the JSON and YAML forms. */
    String kind();

    /** The question's own fields in the JSON and YAML forms. */
    Tree fields();

    /** The question's own part of the text, Markdown and HTML forms. */
    Document document();

    Seq<String> warnings();

    Seq<NotEvaluated> notEvaluated();

    /** The pods that have no answer for one node group only, by that group's name. */
    default Map<String, Seq<NotEvaluated>> notEvaluatedByGroup() {
        return HashMap.empty();
    }

    /** The refused pods that the answer is about. */
    default Vector<RefusedPods> refused(Cluster cluster) {
        return Vector.ofAll(cluster.refused());
    }

    /** What the answer takes to be so because the input does not say, each to follow "This assumes that". */
    default Seq<String> assumptions() {
        return Vector.empty();
    }

    /** The pending pods to which the answer gives a node, all at once. Empty if the question does not tell. */
    default Optional<Seq<PodInfo>> placedPods() {
        return Optional.empty();
    }

    /** Whether {@code --fail-on-unplaced} holds for this question's own reasons. Pods that are lost or not evaluated fail it anyway. */
    boolean leavesPodsUnplaced();
}
