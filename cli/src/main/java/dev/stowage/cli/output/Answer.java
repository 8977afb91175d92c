package dev.stowage.cli.output;

import dev.stowage.cli.html.Report;
import io.vavr.collection.Seq;
import java.util.Optional;

/** A command's answer, ready to be printed in any {@link Format}. */
public interface Answer {
    /** The {@code kind} of the JSON and YAML forms. */
    String kind();

    /** The fields of the JSON and YAML forms, besides those that every answer has. */
    Tree fields();

    /** The form for people, besides the warnings. */
    void describe(Page page);

    /** The HTML form, besides the warnings. Empty if the command has none. */
    default Optional<Report> report() {
        return Optional.empty();
    }

    Seq<String> warnings();

    /** The entries of {@code notEvaluated}, as {@link PodTrees#notEvaluated} makes them. */
    Seq<Tree> notEvaluated();

    /** Whether {@code --fail-on-unplaced} holds. */
    boolean leavesPodsUnplaced();
}
