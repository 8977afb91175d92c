package dev.stowage.snapshot.internal.read;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What no answer depends on. Most of a dump is this. Pod templates stay whole, since they are compared. */
final class UnusedFields {
    /** A pod has five. The bound keeps the search for its kind short, whatever the input. */
    private static final int MAX_POD_FIELDS = 32;

    private static final Selection METADATA = new Without("managedFields")
            .within("annotations", new Without("kubectl.kubernetes.io/last-applied-configuration"));

    private static final Selection CONTAINER = new Without(
            "args",
            "command",
            "env",
            "envFrom",
            "imagePullPolicy",
            "lifecycle",
            "livenessProbe",
            "readinessProbe",
            "securityContext",
            "startupProbe",
            "terminationMessagePath",
            "terminationMessagePolicy",
            "volumeDevices",
            "volumeMounts");

    // The sources themselves stay: a volume without one would be an emptyDir.
    private static final Selection VOLUME = new Without()
            .within("projected", new Without("sources"))
            .within("configMap", new Without("items"))
            .within("downwardAPI", new Without("items"))
            .within("secret", new Without("items"));

    private static final Selection CONTAINER_STATUS =
            new Without("containerID", "image", "imageID", "lastState", "state", "user", "volumeMounts");

    private static final Selection OBJECT = new Without().within("metadata", METADATA);

    private static final Selection POD_RECORD = new Without()
            .within("metadata", METADATA)
            .within(
                    "spec",
                    new Without(
                                    "dnsConfig",
                                    "ephemeralContainers",
                                    "hostAliases",
                                    "imagePullSecrets",
                                    "securityContext")
                            .within("containers", CONTAINER)
                            .within("initContainers", CONTAINER)
                            .within("volumes", VOLUME))
            .within(
                    "status",
                    new Without("ephemeralContainerStatuses", "hostIPs", "podIPs")
                            .within("containerStatuses", CONTAINER_STATUS)
                            .within("initContainerStatuses", CONTAINER_STATUS));

    private UnusedFields() {}

    /** The selection for an object of this type that has been parsed whole. */
    static Selection of(ObjectType type, Mapping object) {
        return isPodRecord(object, type) ? POD_RECORD : OBJECT;
    }

    /** The selection for an object that is being parsed, and is of the given type unless it states another. */
    static Selection ofObject(ObjectType fallback) {
        return (key, object) -> {
            boolean large = key.equals("spec") || key.equals("status");
            return (large ? of(fallback, object) : OBJECT).field(key, object);
        };
    }

    private static boolean isPodRecord(Mapping object, ObjectType fallback) {
        return object.size() <= MAX_POD_FIELDS
                && ObjectType.of(object, fallback).kind().equals("Pod")
                && ObjectBinding.isRecord(object);
    }

    private static final class Without implements Selection {
        private final Map<String, @Nullable Selection> fields = new HashMap<>();

        Without(String... names) {
            for (String name : names) {
                fields.put(name, null);
            }
        }

        Without within(String name, Selection selection) {
            fields.put(name, selection);
            return this;
        }

        @Override
        public @Nullable Selection field(String key, Mapping siblings) {
            return fields.getOrDefault(key, ALL);
        }
    }
}
