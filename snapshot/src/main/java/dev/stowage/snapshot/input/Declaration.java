package dev.stowage.snapshot.input;

import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.function.Function;

/**
 * An object of a kind that a later layer validates, such as a NodeGroup.
 *
 * @param location its file and line, or an empty string
 */
public record Declaration(GenericKubernetesResource object, String location) {
    public String name() {
        return Metadata.name(object);
    }

    /** Runs a conversion of this object, and adds its kind, name and location to what goes wrong. */
    public <T> T convert(Function<GenericKubernetesResource, T> conversion) {
        try {
            return conversion.apply(object);
        } catch (InputException problem) {
            throw problem.inObject(object.getKind() + " " + name()).at(location);
        }
    }
}
