package dev.stowage.estimator.internal.timeline.script;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.internal.kinds.EntryConverter;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.kinds.UnreadObjects;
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
public final class Timeline {
    /** A place in a Timeline, such as {@code spec.events[2].apply[0]}. */
    public record Place(Declaration timeline, String field) {
        public Place child(String name) {
            return new Place(timeline, field + "." + name);
        }

        /** Runs a conversion, and adds the file, the Timeline and this field to what goes wrong. */
        public <T> T convert(Supplier<T> conversion) {
            return timeline.convert(unused -> Fields.in(field, conversion));
        }

        public String remark(String text) {
            return (timeline.location().isEmpty() ? "" : timeline.location() + ": ") + "Timeline " + timeline.name()
                    + ": " + field + ": " + text;
        }
    }

    public record Applied(Place place, ObjectEntry entry) {}

    public record Deleted(Place place, Kind<?> kind, ObjectId id) {}

    /**
     * What happens at one time.
     *
     * @param applies in the order in which they are applied
     * @param skipped the kinds of the objects that Stowage does not read, and that make no pods
     */
    public record Event(
            Duration at,
            List<Deleted> deletes,
            List<Applied> applies,
            List<String> skipped,
            List<UnevaluatedObject> doubts) {}

    private final EntryConverter converter = new EntryConverter();

    private int generated;

    private Timeline() {}

    /** The events of all the cluster's Timelines by time; those of one time by the Timeline's name, then as written. */
    public static List<Event> eventsOf(Cluster cluster) {
        List<Event> events = new ArrayList<>();
        Timeline reader = new Timeline();
        for (Declaration timeline : cluster.declarations("Timeline")) {
            List<Object> written = timeline.convert(object -> StrictFields.of(object.getAdditionalProperties(), "spec")
                    .get("spec", spec -> elements(StrictFields.of(spec, "events"), "events"))
                    .orElse(List.of()));
            events.addAll(each(new Place(timeline, "spec"), "events", written, reader::event));
        }
        events.sort(Comparator.comparing(Event::at));
        return events;
    }

    private Event event(Place place, Object value) {
        StrictFields fields = place.convert(() -> StrictFields.of(value, "at", "apply", "delete"));
        Duration at = place.convert(() -> Fields.required(
                "at", fields.get("at", time -> Durations.parse(text(time))).orElse(null)));
        List<Deleted> deletes = each(
                place,
                "delete",
                place.convert(() -> elements(fields, "delete")),
                (item, reference) -> item.convert(() -> deleted(item, reference)));
        List<String> skipped = new ArrayList<>();
        List<UnevaluatedObject> doubts = new ArrayList<>();
        List<Applied> applies = each(
                        place,
                        "apply",
                        place.convert(() -> elements(fields, "apply")),
                        (item, object) -> item.convert(
                                () -> entryOf(object, skipped, doubts).map(entry -> new Applied(item, entry))))
                .stream()
                .flatMap(Optional::stream)
                .sorted(Comparator.comparing(Applied::entry, ObjectEntry.APPLYING_ORDER))
                .toList();
        return new Event(at, deletes, applies, skipped, doubts);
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
    private Optional<ObjectEntry> entryOf(Object value, List<String> skipped, List<UnevaluatedObject> doubts) {
        Map<String, ?> object = (Map<String, ?>) StrictFields.mapping(value);
        String kind = String.valueOf(object.get("kind"));
        if (kind.endsWith("List")) {
            throw new InputException("a " + kind + " is not read here; put its items directly under apply")
                    .inField("kind");
        }
        Optional<HasMetadata> bound = DumpReader.bind(object).filter(each -> !UnreadObjects.isIdleHook(each));
        bound.map(HasMetadata::getMetadata)
                .filter(metadata -> metadata.getName() == null && metadata.getGenerateName() != null)
                .ifPresent(metadata -> metadata.setName(metadata.getGenerateName() + "run" + ++generated));
        Optional<ObjectEntry> entry = bound.map(each -> converter.convert(each, null));
        entry.ifPresentOrElse(
                found -> requireChangeable(found.kind(), "apply"),
                () -> bound.flatMap(UnreadObjects::doubtAbout).ifPresentOrElse(doubts::add, () -> skipped.add(kind)));
        return entry;
    }

    private static Deleted deleted(Place place, Object value) {
        StrictFields fields = StrictFields.of(value, "apiVersion", "kind", "namespace", "name");
        String kind = Fields.required("kind", fields.get("kind", Timeline::text).orElse(null));
        String name = Fields.required("name", fields.get("name", Timeline::text).orElse(null));
        Kind<?> known = fields.get("apiVersion", Timeline::text)
                .flatMap(version -> Kinds.find(Kind.groupOf(version), kind))
                .or(() -> Kinds.named(kind).stream().findFirst())
                .orElseThrow(() -> new InputException('"' + kind + "\" is not a kind that Stowage reads"
                                + Suggestions.didYouMean(
                                        kind,
                                        Kinds.all().stream().map(Kind::name).toList()))
                        .inField("kind"));
        requireChangeable(known, "delete");
        return new Deleted(
                place,
                known,
                new ObjectId(
                        kind,
                        known.keyOf(fields.get("namespace", Timeline::text).orElse(""), name)));
    }

    /** Of the kinds that only files have, all but NodeGroup set up the run and are no part of the cluster. */
    private static void requireChangeable(Kind<?> kind, String verb) {
        if (kind.is(Kind.Trait.FILE_ONLY) && !kind.equals(Kinds.NODE_GROUP)) {
            throw new InputException("a Timeline cannot " + verb + " a " + kind + "; put it into the input")
                    .inField("kind");
        }
    }

    private static String text(Object value) {
        if (value instanceof Map || value instanceof List) {
            throw new InputException("must be a single value");
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }
}
