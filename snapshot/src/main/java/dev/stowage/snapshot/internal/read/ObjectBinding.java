package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.kinds.BuiltInGroups;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.UnreadObjects;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Decides by API group, version and kind whether an object is bound, skipped or refused. */
final class ObjectBinding {
    private static final String STOWAGE_GROUP = Kind.groupOf(Kinds.STOWAGE);

    private ObjectBinding() {}

    /** Whether the API server wrote the object, as opposed to a person. */
    static boolean isRecord(Mapping object) {
        return !object.child("metadata").text("uid").isEmpty();
    }

    /** The name under which a skipped object is counted; it has the group where the kind alone would mislead. */
    static String skippedName(ObjectType type) {
        return Kinds.named(type.kind()).isEmpty() ? type.kind() : type.kind() + "." + type.group();
    }

    /** The object as its fabric8 type, or empty if it is skipped. A manifest of an unknown kind is bound if it may make pods. */
    static Optional<HasMetadata> bind(ObjectType type, Mapping object, Consumer<InputException> warnings) {
        if (type.kind().isEmpty()) {
            throw new InputException("is missing; every Kubernetes object has one" + kindHint(object)).inField("kind");
        }
        if (DeviceVersions.replacementOf(type).isPresent()) {
            return Optional.empty();
        }
        Kind<?> kind = Kinds.find(type.group(), type.kind()).orElse(null);
        if (kind == null || !kind.apiVersion().equals(type.apiVersion())) {
            Kinds.named(type.kind()).stream()
                    .findFirst()
                    .ifPresent(namesake -> checkVersion(type, kind == null ? namesake : kind));
        }
        if (kind == null) {
            checkUnknownKind(type, object);
            return isRecord(object) || BuiltInGroups.contains(type.group())
                    ? Optional.empty()
                    : Optional.of(bound(type, object, GenericKubernetesResource.class, Lint.NONE))
                            .filter(custom -> UnreadObjects.doubtAbout(custom).isPresent());
        }
        HasMetadata bound =
                bound(type, upgraded(type, object), kind.model(), isRecord(object) ? Lint.NONE : new Lint(warnings));
        if (!(bound instanceof GenericKubernetesResource)) {
            bound.setApiVersion(kind.apiVersion());
        }
        return Optional.of(bound);
    }

    private static HasMetadata bound(ObjectType type, Mapping object, Class<? extends HasMetadata> model, Lint lint) {
        HasMetadata bound = new Binder(lint).bind(object, model, UnusedFields.of(type, object));
        if (bound instanceof GenericKubernetesResource generic) {
            generic.setKind(type.kind());
            generic.setApiVersion(type.apiVersion());
        }
        if (bound.getMetadata() == null) {
            bound.setMetadata(new ObjectMeta());
        }
        return bound;
    }

    private static String kindHint(Mapping object) {
        return object.has("Name") ? ". This looks like the output of kubectl describe; use kubectl get -o yaml" : "";
    }

    /** Refuses a manifest that kubectl would, since its kind is misspelt. */
    private static void checkUnknownKind(ObjectType type, Mapping object) {
        String group = type.group();
        if (isRecord(object) && !group.equals(STOWAGE_GROUP)) {
            return;
        }
        List<String> known = Stream.concat(
                        Kinds.all().stream()
                                .filter(kind -> kind.group().equals(group))
                                .map(Kind::name),
                        BuiltInGroups.unreadKindsOf(group).stream())
                .toList();
        String hint = Suggestions.didYouMean(type.kind(), known);
        if (group.equals(STOWAGE_GROUP)) {
            throw new InputException(Kinds.STOWAGE + " has only the kinds NodeGroup and Timeline" + hint)
                    .inField("kind");
        }
        boolean isClosed = BuiltInGroups.isClosed(group) && (!group.isEmpty() || object.has("spec"));
        boolean isMisspelt = known.stream().anyMatch(type.kind()::equalsIgnoreCase)
                || (BuiltInGroups.contains(group) && !hint.isEmpty());
        if (!known.contains(type.kind()) && (isClosed || isMisspelt)) {
            throw new InputException((type.apiVersion().isEmpty() ? "Kubernetes" : type.apiVersion())
                            + " has no kind \"" + type.kind() + '"' + hint)
                    .inField("kind");
        }
    }

    /** Another project's kind of the same name passes. An apiVersion that can be no project's is refused. */
    private static void checkVersion(ObjectType type, Kind<?> kind) {
        if (type.apiVersion().isEmpty()) {
            throw new InputException("is missing; write " + kind.apiVersion()).inField("apiVersion");
        }
        boolean sameGroup = type.group().equals(kind.group());
        boolean ours = type.group().equals(STOWAGE_GROUP);
        boolean misspelt = kind.group().equals(STOWAGE_GROUP)
                && Suggestions.nearest(type.group(), List.of(STOWAGE_GROUP)).isPresent();
        // The group of a custom resource always has a dot.
        boolean isAnotherProjects =
                !sameGroup && !ours && !misspelt && type.group().contains(".");
        if (!isAnotherProjects && (!sameGroup || ours || !type.version().startsWith("v"))) {
            throw new InputException(
                            '"' + type.apiVersion() + "\" has no " + type.kind() + "; write " + kind.apiVersion())
                    .inField("apiVersion");
        }
    }

    private static Mapping upgraded(ObjectType type, Mapping object) {
        if (type.apiVersion().equals("policy/v1beta1")) {
            // There an empty selector matched no pod, as a missing one does today.
            Mapping spec = object.child("spec");
            return spec.child("selector").size() == 0 ? object.with("spec", spec.with("selector", Plain.NULL)) : object;
        }
        return type.apiVersion().equals("resource.k8s.io/v1beta1") ? DeviceVersions.fromV1beta1(type, object) : object;
    }
}
