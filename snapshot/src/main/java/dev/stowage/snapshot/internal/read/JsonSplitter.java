package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Cuts one JSON document into fragments by its brackets and quotes alone. Every byte of a value ends up in a fragment,
 * so the parser still checks it.
 */
final class JsonSplitter {
    private static final boolean[] STRUCTURE = ByteScanner.stopsAt("\"{}[]#");
    private static final boolean[] STRING = ByteScanner.stopsAt("\"\\");
    private static final boolean[] LINE = ByteScanner.stopsAt("");
    private static final List<String> LISTS = List.of("items", DebuggingSnapshot.NODES, DebuggingSnapshot.PENDING);

    private final ByteScanner in;
    private final DocumentReceiver document;

    JsonSplitter(ByteScanner in, DocumentReceiver document) {
        this.in = in;
        this.document = document;
    }

    /** Whether a mapping with a quoted key lies ahead, or a list of such. Other brackets are YAML's. */
    static boolean matches(ByteScanner in) {
        int at = in.pastBlanks(0);
        if (in.peek(at) == '[') {
            at = pastSpace(in, at + 1);
        }
        return in.peek(at) == '{' && in.peek(pastSpace(in, at + 1)) == '"';
    }

    void read() {
        in.skip(in.pastBlanks(0));
        if (in.next() == '[') {
            readElements(document::whole);
            return;
        }
        // Around a list that is cut out, the fields before and after it are completed to objects of their own.
        String opening = "";
        Set<String> seen = new HashSet<>();
        for (Optional<String> list = skipToList(); list.isPresent(); list = skipToList()) {
            if (!seen.add(list.get())) {
                throw in.here().refuse('"' + list.get() + "\" is given twice");
            }
            document.fields(take(opening, "]}"));
            readElements(consumerOf(list.get()));
            opening = "{\"\":null";
        }
        if (opening.isEmpty()) {
            document.whole(take("", ""));
        } else {
            document.fields(take(opening, ""));
            document.end(in.here());
        }
    }

    private Consumer<Fragment> consumerOf(String list) {
        return switch (list) {
            case DebuggingSnapshot.NODES -> document::nodeWithPods;
            case DebuggingSnapshot.PENDING -> pod -> document.object(pod, DebuggingSnapshot.POD);
            default -> document::item;
        };
    }

    /** Passes the document's own fields, to just inside the next list worth cutting, or else to the document's end. */
    private Optional<String> skipToList() {
        while (true) {
            switch (nextStructure()) {
                case '"' -> {
                    Optional<String> list = enterList();
                    if (list.isPresent()) {
                        return list;
                    }
                    skipString();
                }
                case '{', '[' -> skipNested();
                default -> {
                    return Optional.empty();
                }
            }
        }
    }

    private Optional<String> enterList() {
        for (String name : LISTS) {
            if (in.has(0, name) && in.peek(name.length()) == '"') {
                int colon = pastSpace(in, name.length() + 1);
                int bracket = in.peek(colon) == ':' ? pastSpace(in, colon + 1) : colon;
                if (bracket > colon && in.peek(bracket) == '[') {
                    in.skip(bracket + 1);
                    return Optional.of(name);
                }
            }
        }
        return Optional.empty();
    }

    private void readElements(Consumer<Fragment> consumer) {
        while (dropSpace() != ']') {
            if (in.has(0, "null")) {
                in.skip("null".length());
            } else if (in.next() == '{') {
                skipNested();
                consumer.accept(take("", ""));
            } else {
                throw in.peek(0) == ByteScanner.END
                        ? cutOff()
                        : in.here().refuse("an item of the list is not an object");
            }
            if (dropSpace() == ',') {
                in.next();
            } else if (in.peek(0) != ']') {
                throw in.here().refuse("not valid JSON: expected a comma or ] after an item of the list");
            }
        }
        in.next();
        in.drop();
    }

    private void skipNested() {
        for (int depth = 1; depth > 0; ) {
            switch (nextStructure()) {
                case '"' -> skipString();
                case '{', '[' -> depth++;
                default -> depth--;
            }
            if (depth > ReadLimits.DEPTH) {
                throw in.here().refuse(ReadLimits.TOO_DEEP);
            }
        }
    }

    /** The next quote or bracket. */
    private int nextStructure() {
        while (true) {
            int next = in.nextOf(STRUCTURE);
            if (next == ByteScanner.END) {
                throw cutOff();
            } else if (next == '#') {
                in.nextOf(LINE);
            } else if (next != '\n') {
                return next;
            }
        }
    }

    private void skipString() {
        for (int next = in.nextOf(STRING); next != '"'; next = in.nextOf(STRING)) {
            if (next == ByteScanner.END) {
                throw cutOff();
            } else if (next == '\\') {
                in.next();
            } else {
                throw in.here().atLine(in.here().line() - 1).refuse("not valid JSON: a string lacks its closing quote");
            }
        }
    }

    /** Drops white space and comments, and gives the byte after them. */
    private int dropSpace() {
        while (true) {
            in.drop();
            switch (in.peek(0)) {
                case ' ', '\t', '\r', '\n' -> in.next();
                case '#' -> in.nextOf(LINE);
                case ByteScanner.END -> throw cutOff();
                default -> {
                    return in.peek(0);
                }
            }
        }
    }

    private static int pastSpace(ByteScanner in, int ahead) {
        int at = in.pastBlanks(ahead);
        while (in.peek(at) == '\n') {
            at = in.pastBlanks(at + 1);
        }
        return at;
    }

    private Fragment take(String before, String after) {
        Origin origin = in.start();
        byte[] bytes = in.take();
        if (!before.isEmpty() || !after.isEmpty()) {
            bytes = (before + new String(bytes, StandardCharsets.ISO_8859_1) + after)
                    .getBytes(StandardCharsets.ISO_8859_1);
        }
        return new Fragment.Text(Fragment.Syntax.JSON, bytes, origin);
    }

    private InputException cutOff() {
        return in.here().refuse("the file is cut off, or lacks a bracket: it ends inside a JSON value");
    }
}
