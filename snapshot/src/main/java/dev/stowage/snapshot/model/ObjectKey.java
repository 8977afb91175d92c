package dev.stowage.snapshot.model;

/** The name of an object. The namespace is empty for one that has none. */
public record ObjectKey(String namespace, String name) implements Comparable<ObjectKey> {
    /** Reads {@code namespace/name}; a bare name is in the default namespace. */
    public static ObjectKey parse(String text) {
        int slash = text.indexOf('/');
        return slash < 0
                ? new ObjectKey("default", text)
                : new ObjectKey(text.substring(0, slash), text.substring(slash + 1));
    }

    @Override
    public int compareTo(ObjectKey other) {
        return namespace.equals(other.namespace) ? name.compareTo(other.name) : namespace.compareTo(other.namespace);
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
