package dev.stowage.estimator.timeline;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.internal.StrictFields;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Reads Timeline objects into events. It checks their form; {@link Script} checks what they do. */
final class Timeline {
    /** A place in a Timeline, such as {@code spec.events[2].apply[0]}. */
    record Place(Declaration timeline, String field) {
        Place child(String name) {
            return new Place(timeline, field + "." + name);
        }

        /** Runs a conversion, and adds the file, the Timeline and this field to what goes wrong. */
        <T> T convert(Supplier<T> conversion) {
            return timeline.convert(unused -> Fields.in(field, conversion));
        }

        String remark(String text) {
            return (timeline.location().isEmpty() ? "" : timeline.location() + ": ") + "Timeline " + timeline.name()
                    + ": " + field + ": " + text;
        }
    }

    /** An object to apply, which is empty if it is of a kind that Stowage skips. */
    record Applied(Place place, String kind, Optional<HasMetadata> object) {}

    record Deleted(Place place, ObjectId id) {}

    record Event(Duration at, List<Deleted> deletes, List<Applied> applies) {}

    private Timeline() {}

    /** The events of all the cluster's Timelines by time; those of one time by the Timeline's name, then as written. */
    static List<Event> eventsOf(Cluster cluster) {
        List<Event> events = new ArrayList<>();
        for (Declaration timeline : cluster.declarations("Timeline")) {
            List<Object> written = timeline.convert(object -> StrictFields.of(object.getAdditionalProperties(), "spec")
                    .get("spec", spec -> elements(StrictFields.of(spec, "events"), "events"))
                    .orElse(List.of()));
            events.addAll(each(new Place(timeline, "spec"), "events", written, Timeline::event));
        }
        events.sort(Comparator.comparing(Event::at));
        return events;
    }

    private static Event event(Place place, Object value) {
        StrictFields fields = place.convert(() -> StrictFields.of(value, "at", "apply", "delete"));
        Duration at = place.convert(() -> Fields.required(
                "at", fields.get("at", time -> Durations.parse(text(time))).orElse(null)));
        return new Event(
                at,
                each(
                        place,
                        "delete",
                        place.convert(() -> elements(fields, "delete")),
                        (item, reference) -> new Deleted(item, item.convert(() -> reference(reference)))),
                each(
                        place,
                        "apply",
                        place.convert(() -> elements(fields, "apply")),
                        (item, object) -> item.convert(() -> applied(item, object))));
    }

    /** Null elements stay, so that the others keep their indexes. */
    @SuppressWarnings("unchecked")
    private static List<Object> elements(StrictFields fields, String name) {
        return fields.get(name, value -> {
                    if (!(value instanceof List)) {
                        throw new InputException("must be a list");
                    }
                    return (List<Object>) value;
                })
                .orElse(List.of());
    }

    private static <T> List<T> each(
            Place parent, String name, List<Object> values, BiFunction<Place, Object, T> conversion) {
        return IntStream.range(0, values.size())
                .filter(i -> values.get(i) != null)
                .mapToObj(i -> conversion.apply(parent.child(name + "[" + i + "]"), values.get(i)))
                .toList();
    }

    @SuppressWarnings("unchecked") // The reader's mappings have text for keys.
    private static Applied applied(Place place, Object value) {
        Map<String, ?> object = (Map<String, ?>) StrictFields.mapping(value);
        String kind = String.valueOf(object.get("kind"));
        if (kind.endsWith("List")) {
            throw new InputException("a " + kind + " is not read here; put its items directly under apply")
                    .inField("kind");
        }
        return new Applied(place, kind, DumpReader.bind(object));
    }

    private static ObjectId reference(Object value) {
        StrictFields fields = StrictFields.of(value, "apiVersion", "kind", "namespace", "name");
        String kind = Fields.required("kind", fields.get("kind", Timeline::text).orElse(null));
        String name = Fields.required("name", fields.get("name", Timeline::text).orElse(null));
        return ObjectId.of(kind, fields.get("namespace", Timeline::text).orElse(""), name);
    }

    private static String text(Object value) {
        if (value instanceof Map || value instanceof List) {
            throw new InputException("must be a single value");
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }
}
