package dev.stowage.controller.internal.dump;

import io.vavr.collection.HashMap;
import io.vavr.collection.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Copies the named parts of a JSON tree, and nothing else. A filter for a list applies to each element. Immutable. */
@FunctionalInterface
interface FieldFilter {
    /** The value with all that is below it. */
    FieldFilter WHOLE = Optional::of;

    /** Empty if nothing of the value is kept. */
    Optional<JsonNode> apply(JsonNode value);

    /** Keeps these fields whole. Each argument holds paths such as {@code spec.replicas}, with spaces between them. */
    static Named keep(String... paths) {
        Named filter = new Named(HashMap.empty(), value -> Optional.empty());
        for (String line : paths) {
            filter = filter.with(line, WHOLE);
        }
        return filter;
    }

    /** A filter for objects, with one filter for each named field and one for all the others. */
    record Named(Map<String, FieldFilter> fields, FieldFilter others) implements FieldFilter {
        /** Also keeps of the fields at these paths what the filter does. */
        Named with(String paths, FieldFilter filter) {
            Named result = this;
            for (String path : paths.split(" ", -1)) {
                result = result.at(path, filter);
            }
            return result;
        }

        private Named at(String path, FieldFilter filter) {
            String[] steps = path.split("\\.", 2);
            FieldFilter child =
                    steps.length == 1 ? filter : ((Named) fields.getOrElse(steps[0], keep())).at(steps[1], filter);
            return new Named(fields.put(steps[0], child), others);
        }

        /** Also keeps every other field that is an object, but empty, so that it still says which one of a union is set. */
        Named andOthersEmptied() {
            return new Named(fields, keep());
        }

        @Override
        public Optional<JsonNode> apply(JsonNode value) {
            if (value instanceof ArrayNode list) {
                ArrayNode kept = list.arrayNode();
                list.forEach(element -> apply(element).ifPresent(kept::add));
                return Optional.of(kept);
            }
            if (value instanceof ObjectNode object) {
                ObjectNode kept = object.objectNode();
                object.forEachEntry((name, field) ->
                        fields.getOrElse(name, others).apply(field).ifPresent(part -> kept.set(name, part)));
                return Optional.of(kept);
            }
            return Optional.empty();
        }
    }
}
