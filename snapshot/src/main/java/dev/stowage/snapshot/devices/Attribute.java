package dev.stowage.snapshot.devices;

/** The value of a device's attribute, as text. Values of different types are never equal. */
public record Attribute(Type type, String text) {
    /** What the text spells. */
    public enum Type {
        BOOL,
        INT,
        STRING,
        VERSION
    }

    @Override
    public String toString() {
        return type == Type.STRING ? '"' + text + '"' : text;
    }
}
