package dev.stowage.snapshot.internal.read;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * A parsed mapping that remembers its lines. A tree's values are mappings, lists, strings (text that was quoted) and
 * {@link Plain} scalars.
 *
 * <p>Entries are only appended, which is all that parsing and binding need; of equal keys the last one counts.
 */
final class Mapping {
    private final int line;
    private Object[] entries = new Object[8];
    private int[] lines = new int[4];
    private int size;

    Mapping(int line) {
        this.line = line;
    }

    void add(String key, Object value, int keyLine) {
        if (size == lines.length) {
            lines = Arrays.copyOf(lines, size * 2);
            entries = Arrays.copyOf(entries, size * 4);
        }
        entries[2 * size] = key;
        entries[2 * size + 1] = value;
        lines[size++] = keyLine;
    }

    void addAll(Mapping other) {
        for (int i = 0; i < other.size; i++) {
            add(other.key(i), other.value(i), other.lines[i]);
        }
    }

    /** A copy with the entries whose keys pass the test. */
    Mapping filter(Predicate<String> keep) {
        Mapping copy = new Mapping(line);
        for (int i = 0; i < size; i++) {
            if (keep.test(key(i))) {
                copy.add(key(i), value(i), lines[i]);
            }
        }
        return copy;
    }

    /** A copy in which the key has this value, and keeps its line if it had one. */
    Mapping with(String key, Object value) {
        Mapping copy = filter(other -> !other.equals(key));
        copy.add(key, value, lineOf(key));
        return copy;
    }

    int line() {
        return line;
    }

    int size() {
        return size;
    }

    String key(int index) {
        return (String) entries[2 * index];
    }

    Object value(int index) {
        return entries[2 * index + 1];
    }

    int lineAt(int index) {
        return lines[index];
    }

    /** The key's value; {@link Plain#NULL} if there is none. */
    Object get(String key) {
        for (int i = size - 1; i >= 0; i--) {
            if (key.equals(entries[2 * i])) {
                return value(i);
            }
        }
        return Plain.NULL;
    }

    boolean has(String key) {
        return !Plain.isNull(get(key));
    }

    /** The key's scalar as it was written; empty if it has none. */
    String text(String key) {
        Object value = get(key);
        if (value instanceof Plain plain) {
            return Plain.isNull(plain) ? "" : plain.text();
        }
        return value instanceof String text ? text : "";
    }

    /** The key's mapping; an empty one if it has none. */
    Mapping child(String key) {
        return get(key) instanceof Mapping child ? child : new Mapping(line);
    }

    /** The key's list; an empty one if it has none. */
    List<?> list(String key) {
        return get(key) instanceof List<?> list ? list : List.of();
    }

    /** The line of a field such as {@code spec.containers[0].name}, or of its nearest parent that exists. */
    int lineOf(String path) {
        // Keys may hold dots, as in nvidia.com/gpu, so the longest key that starts the path is the one.
        String key = "";
        int keyLine = line;
        for (int i = 0; i < size; i++) {
            if (key(i).length() >= key.length() && startsWithField(path, key(i))) {
                key = key(i);
                keyLine = lines[i];
            }
        }
        return key.isEmpty() ? keyLine : lineWithin(get(key), path.substring(key.length()), keyLine);
    }

    private static boolean startsWithField(String path, String key) {
        return path.startsWith(key) && (path.length() == key.length() || ".[".indexOf(path.charAt(key.length())) >= 0);
    }

    private static int lineWithin(Object value, String path, int parentLine) {
        if (value instanceof Mapping mapping && path.startsWith(".")) {
            return mapping.lineOf(path.substring(1));
        }
        if (value instanceof List<?> list) {
            for (int i = 0; i < list.size(); i++) {
                String index = "[" + i + "]";
                if (path.startsWith(index) && list.get(i) instanceof Mapping element) {
                    return lineWithin(element, path.substring(index.length()), element.line);
                }
            }
        }
        return parentLine;
    }
}
