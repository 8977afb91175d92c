package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A fast path for the YAML that kubectl prints: block mappings and lists whose scalars are ASCII on one line.
 *
 * <p>Indentation alone tells where an entry ends. So an unwanted entry is passed without parsing, and an entry in any
 * other style goes to {@link YamlTrees} on its own. If that fails, or the structure is not plain, the fast path gives
 * up, so every error is the library's. The text must share no anchors.
 */
final class BlockYaml {
    /** Shorter text cannot reach the limit on values, which is not counted here. */
    private static final int MAX_BYTES = ReadLimits.OBJECT_VALUES / 2;

    private static final int MAX_COLUMN = ReadLimits.DEPTH / 2;

    /** Unwinds to {@link #parse}. */
    private static final class NotPlain extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotPlain() {
            super(null, null, false, false);
        }
    }

    private final YamlLines lines;
    private final Origin origin;

    private BlockYaml(byte[] text, Origin origin) {
        this.lines = new YamlLines(text, origin.line());
        this.origin = origin;
    }

    /** The tree that {@link YamlTrees} would build, less unselected fields; empty if the text is not for this path. */
    static Optional<Object> parse(byte[] text, Origin origin, Selection selection) {
        if (text.length > MAX_BYTES) {
            return Optional.empty();
        }
        try {
            BlockYaml parser = new BlockYaml(text, origin);
            Object tree = parser.lines.atEnd() ? Plain.NULL : parser.block(selection);
            return parser.lines.atEnd() ? Optional.of(tree) : Optional.empty();
        } catch (NotPlain | InputException e) {
            return Optional.empty();
        }
    }

    private Object block(Selection selection) {
        require(lines.column() < MAX_COLUMN);
        return lines.atDash() ? list(selection) : mapping(selection);
    }

    private List<Object> list(Selection selection) {
        int column = lines.column();
        List<Object> elements = new ArrayList<>();
        while (lines.isAt(column) && lines.atDash()) {
            elements.add(element(column, selection));
        }
        return elements;
    }

    private Object element(int column, Selection selection) {
        if (lines.keyLength(2).isPresent()) {
            lines.passDash();
            return mapping(selection);
        }
        Object scalar = lines.takeScalar(1);
        if (scalar != null) {
            return scalar;
        }
        Origin start = origin.atLine(lines.line());
        if (YamlTrees.parse(lines.takeDeeperThan(column), start, new Anchors()) instanceof List<?> one
                && one.size() == 1) {
            return one.get(0);
        }
        throw new NotPlain();
    }

    private Mapping mapping(Selection selection) {
        int column = lines.column();
        Mapping mapping = new Mapping(lines.line());
        while (lines.isAt(column)) {
            if (!plainEntry(mapping, column, selection)) {
                require(lines.atWordOrQuote());
                Origin start = origin.atLine(lines.line());
                if (!(YamlTrees.parse(lines.takeEntry(), start, new Anchors()) instanceof Mapping entry)) {
                    throw new NotPlain();
                }
                mapping.addAll(entry);
            }
        }
        return mapping;
    }

    /** Reads one entry, or returns false and stays where it is. */
    private boolean plainEntry(Mapping mapping, int column, Selection selection) {
        OptionalInt length = lines.keyLength(0);
        if (length.isEmpty()) {
            return false;
        }
        String key = Plain.key(lines.text(length.getAsInt()));
        int line = lines.line();
        int afterColon = length.getAsInt() + 1;
        Selection within = selection.field(key, mapping);
        if (!lines.endsAt(afterColon)) {
            Object scalar = lines.takeScalar(afterColon);
            if (scalar != null) {
                mapping.add(key, scalar, line);
            }
            return scalar != null;
        }
        if (within == null) {
            lines.skipEntry();
            return true;
        }
        lines.nextLine();
        boolean nested = lines.isDeeperThan(column) || (lines.isAt(column) && lines.atDash());
        mapping.add(key, nested ? block(within) : new Plain(""), line);
        return true;
    }

    private static void require(boolean plain) {
        if (!plain) {
            throw new NotPlain();
        }
    }
}
