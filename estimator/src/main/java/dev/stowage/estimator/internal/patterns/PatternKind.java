package dev.stowage.estimator.internal.patterns;

import java.util.OptionalInt;

/** A kind of node to pack onto, and how each class of pods measures against it. */
public interface PatternKind {
    /** Above zero. */
    double cost();

    /** The most nodes of this kind, if there is a limit. */
    OptionalInt limit();

    /** Each above zero. */
    long[] capacity();

    long[] demandOf(int podClass);

    /** The most pods of the class on one node; 0 if it cannot run there. */
    int perNode(int podClass);
}
