package dev.stowage.snapshot.model;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Input that cannot be used. The message reads {@code file:line: object: field: problem}, with the parts that are
 * known; each layer that the exception passes adds its own.
 */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String location;
    private final String object;
    private final String field;
    private final String problem;

    /** States what is wrong and, where possible, the remedy. */
    public InputException(String problem) {
        this("", "", "", problem);
    }

    private InputException(String location, String object, String field, String problem) {
        super(Stream.of(location, object, field, problem)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(": ")));
        this.location = location;
        this.object = object;
        this.field = field;
        this.problem = problem;
    }

    /** The same problem, with {@code parent} put in front of the field's path. */
    public InputException inField(String parent) {
        String separator = field.isEmpty() || field.startsWith("[") ? "" : ".";
        return new InputException(location, object, parent + separator + field, problem);
    }

    /** The same problem in an object such as {@code Pod shop/web-1}, unless one is named already. */
    public InputException inObject(String description) {
        return object.isEmpty() ? new InputException(location, description, field, problem) : this;
    }

    /** The same problem at a place such as {@code cluster.yaml:412}, unless one is named already. */
    public InputException at(String place) {
        return location.isEmpty() ? new InputException(place, object, field, problem) : this;
    }

    /** The path of the field at fault, such as {@code spec.containers[0].resources}, or an empty string. */
    public String field() {
        return field;
    }
}
