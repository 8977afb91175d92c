package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Takes parsed trees to the sink, and adds the place and the object to what goes wrong. Thread-safe. */
final class Dispatcher {
    static final String LIST_WITHOUT_KIND =
            "the list has no kind; kubectl writes it after the items, so the file seems to be cut off";

    private static final ObjectType TIMELINE = new ObjectType(Kinds.STOWAGE, "Timeline");

    private final ObjectSink sink;
    private final Findings findings;

    Dispatcher(ObjectSink sink, Findings findings) {
        this.sink = sink;
        this.findings = findings;
    }

    /** Delivers an object, or the objects of a list, taking the fallback's type where an object states none. */
    void deliver(Object tree, ObjectType fallback, Origin start) {
        if (tree instanceof Mapping object) {
            deliverMapping(object, fallback, start.atLine(object.line()));
        } else if (tree instanceof List<?> objects) {
            objects.forEach(object -> deliver(object, fallback, start));
        } else if (!Plain.isNull(tree)) {
            throw start.refuse("expected a Kubernetes object in YAML or JSON, but found the text \""
                    + Scalars.shortened(Scalars.string(tree)) + "\"; if kubectl printed it, add -o yaml");
        }
    }

    private void deliverMapping(Mapping object, ObjectType fallback, Origin origin) {
        ObjectType type = ObjectType.of(object, fallback);
        if (type.kind().isEmpty() && DebuggingSnapshot.matches(object)) {
            new DebuggingSnapshot(this).deliver(object, origin);
        } else if (type.kind().equals("Status") && object.text("status").equals("Failure")) {
            throw origin.refuse("this is the API server's refusal, not a dump: " + object.text("message"));
        } else if (!object.has("kind") && !fallback.kind().isEmpty() && hasKey(object, "items")) {
            deliver(object.get("items"), fallback, origin);
        } else if (object.get("items") instanceof List<?> items) {
            if (type.kind().isEmpty()) {
                throw origin.refuse(LIST_WITHOUT_KIND);
            }
            deliver(items, type.items(), origin);
        } else if (type.kind().isEmpty() && hasKey(object, "items")) {
            throw origin.refuse(LIST_WITHOUT_KIND);
        } else if (!type.kind().endsWith("List")
                || !object.child("metadata").text("name").isEmpty()) {
            deliverObject(object, type, origin);
        } else if (object.has("items")) {
            throw located(Scalars.wrongType("a list", object.get("items")).inField("items"), object, type, origin);
        }
    }

    private void deliverObject(Mapping object, ObjectType type, Origin origin) {
        List<InputException> slips = new ArrayList<>();
        // Finding a line takes time, and one more than the report shows is enough to mark it as cut short.
        Consumer<InputException> warnings = slip -> {
            if (slips.size() <= Findings.MAX_WARNINGS) {
                slips.add(slip);
            }
        };
        try {
            if (occurrences(object, "kind") > 1 && occurrences(object, "metadata") > 1) {
                warnings.accept(new InputException("is given twice, and the last one counts; is a --- missing?")
                        .inField("kind"));
            }
            Optional<HasMetadata> bound = ObjectBinding.bind(type, object, warnings);
            if (bound.isPresent()) {
                sink.accept(bound.get(), origin);
            } else {
                skip(type);
            }
            if (type.equals(TIMELINE)) {
                checkApplied(object, warnings);
            }
        } catch (InputException problem) {
            throw located(problem, object, type, origin);
        }
        for (InputException slip : slips) {
            findings.warn(origin.atLine(object.lineOf(slip.field())), named(slip, object, type));
        }
    }

    /** What a Timeline applies is bound again when it is played, but then there is no line to name and no report. */
    private void checkApplied(Mapping timeline, Consumer<InputException> warnings) {
        List<?> events = timeline.child("spec").list("events");
        for (int i = 0; i < events.size(); i++) {
            List<?> applied = events.get(i) instanceof Mapping event ? event.list("apply") : List.of();
            for (int j = 0; j < applied.size(); j++) {
                if (applied.get(j) instanceof Mapping object) {
                    checkNested(object, "spec.events[" + i + "].apply[" + j + "]", warnings);
                }
            }
        }
    }

    private void checkNested(Mapping object, String field, Consumer<InputException> warnings) {
        ObjectType type = ObjectType.of(object, ObjectType.UNKNOWN);
        try {
            if (ObjectBinding.bind(type, object, warning -> warnings.accept(warning.inField(field)))
                    .isEmpty()) {
                skip(type);
            }
        } catch (InputException problem) {
            throw problem.inField(field);
        }
    }

    private void skip(ObjectType type) {
        findings.skipped(ObjectBinding.skippedName(type));
        DeviceVersions.replacementOf(type)
                .ifPresent(replacement -> findings.warn("Kubernetes has removed the " + type.kind() + " of "
                        + type.apiVersion() + ", so it is skipped; its replacement is " + replacement));
    }

    private static boolean hasKey(Mapping object, String key) {
        return occurrences(object, key) > 0;
    }

    /** How often the object itself gives the key. What a merge key brought stands on earlier lines. */
    private static int occurrences(Mapping object, String key) {
        int count = 0;
        for (int i = 0; i < object.size(); i++) {
            if (object.key(i).equals(key) && object.lineAt(i) >= object.line()) {
                count++;
            }
        }
        return count;
    }

    private static InputException located(InputException problem, Mapping object, ObjectType type, Origin origin) {
        return named(problem, object, type)
                .at(origin.atLine(object.lineOf(problem.field())).toString());
    }

    private static InputException named(InputException problem, Mapping object, ObjectType type) {
        Mapping metadata = object.child("metadata");
        String name = metadata.has("name") ? metadata.text("name") : metadata.text("generateName");
        String namespace = metadata.text("namespace");
        String key = namespace.isEmpty() || name.isEmpty() ? name : namespace + "/" + name;
        return problem.inObject((type.kind() + " " + key).strip());
    }
}
