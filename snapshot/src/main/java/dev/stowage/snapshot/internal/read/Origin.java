package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;

/** The file and the line, counted from 1, where an object starts. */
public record Origin(String file, int line) {
    Origin atLine(int other) {
        return new Origin(file, other);
    }

    InputException refuse(String problem) {
        return new InputException(problem).at(toString());
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
