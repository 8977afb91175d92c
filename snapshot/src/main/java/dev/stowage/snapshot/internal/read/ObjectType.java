package dev.stowage.snapshot.internal.read;

/** An object's {@code apiVersion} and {@code kind}; each is empty where it is not known. */
record ObjectType(String apiVersion, String kind) {
    static final ObjectType UNKNOWN = new ObjectType("", "");

    /** What the object states, and the fallback's for what it does not. */
    static ObjectType of(Mapping object, ObjectType fallback) {
        String apiVersion = object.text("apiVersion");
        String kind = object.text("kind");
        return new ObjectType(
                apiVersion.isEmpty() ? fallback.apiVersion : apiVersion, kind.isEmpty() ? fallback.kind : kind);
    }

    /** The type of the items of a list of this type: Pod for a PodList, and unknown for a plain List. */
    ObjectType items() {
        String item = kind.endsWith("List") ? kind.substring(0, kind.length() - "List".length()) : "";
        return item.isEmpty() ? UNKNOWN : new ObjectType(apiVersion, item);
    }

    String group() {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    String version() {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }
}
