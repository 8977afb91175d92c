package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The cursor of {@link BlockYaml}. It rests on the first character of a line that is neither blank nor a comment, or
 * just after a dash. Offsets count from there.
 */
final class YamlLines {
    private static final int MAX_KEY_LENGTH = 320;
    private static final String INDICATORS = "-?:,[]{}#&*!|>'\"%@` ";

    private final byte[] text;
    private int line;
    private int lineStart;
    private int position;

    YamlLines(byte[] text, int firstLine) {
        this.text = text;
        this.line = firstLine;
        settle(0);
    }

    int line() {
        return line;
    }

    int column() {
        return position - lineStart;
    }

    boolean atEnd() {
        return position >= text.length;
    }

    boolean isAt(int column) {
        return !atEnd() && column() == column;
    }

    boolean isDeeperThan(int column) {
        return !atEnd() && column() > column;
    }

    boolean atDash() {
        return isDash(position);
    }

    boolean atWordOrQuote() {
        return isWord(at(position)) || at(position) == '"' || at(position) == '\'';
    }

    boolean endsAt(int offset) {
        return isLineEnd(position + offset);
    }

    String text(int length) {
        return ascii(position, position + length);
    }

    /** The length of the unquoted key at the offset, if there is one and a colon follows it. */
    OptionalInt keyLength(int offset) {
        int start = position + offset;
        if (!isWord(at(start)) || (offset > 0 && at(start - 1) != ' ')) {
            return OptionalInt.empty();
        }
        int end = start + 1;
        for (int c = at(end); isWord(c) || c == '.' || c == '/' || c == '-'; c = at(end)) {
            end++;
        }
        boolean key = at(end) == ':' && (at(end + 1) == ' ' || isLineEnd(end + 1)) && end - start <= MAX_KEY_LENGTH;
        return key ? OptionalInt.of(end - start) : OptionalInt.empty();
    }

    void passDash() {
        position += 2;
    }

    void nextLine() {
        settle(startOfNextLine(position));
    }

    /**
     * If a space and a simple value fill the line from the offset, and no deeper line continues it, moves to the next
     * line and gives the value. Otherwise stays and gives null.
     */
    @Nullable
    Object takeScalar(int offset) {
        int start = position + offset + 1;
        int end = start;
        boolean plain = true;
        for (int c = at(end); c >= ' ' && c < 0x7f; c = at(++end)) {
            plain &= !(c == ':' && at(end + 1) <= ' ') && !(c == ' ' && (at(end + 1) == '#' || at(end + 1) < ' '));
        }
        if (at(start - 1) != ' ' || end == start || !isLineEnd(end)) {
            return null;
        }
        Object value = plain && startsPlain(start) ? new Plain(ascii(start, end)) : enclosed(start, end);
        if (value == null) {
            return null;
        }
        int column = column();
        int savedLine = line;
        int savedPosition = position;
        settle(startOfNextLine(end));
        if (!isDeeperThan(column) && at(position) != '\t') {
            return value;
        }
        line = savedLine;
        position = savedPosition;
        lineStart = position - column;
        return null;
    }

    /** Passes a key and its value, which may be a list whose dashes stand in the key's own column. */
    void skipEntry() {
        int column = column();
        do {
            skipDeeperThan(column);
        } while (isAt(column) && atDash());
    }

    /** As {@link #skipEntry}, and gives the text. */
    byte[] takeEntry() {
        int from = lineStart;
        int column = column();
        skipEntry();
        return passedSince(from, column);
    }

    /** Passes this line and the deeper ones that follow, and gives their text. */
    byte[] takeDeeperThan(int column) {
        int from = lineStart;
        skipDeeperThan(column);
        return passedSince(from, column);
    }

    private void skipDeeperThan(int column) {
        do {
            nextLine();
        } while (isDeeperThan(column) || at(position) == '#');
    }

    /** Columns are kept, since a block scalar may state its indentation; an outer dash becomes a space. */
    private byte[] passedSince(int from, int column) {
        byte[] passed = Arrays.copyOfRange(text, from, atEnd() ? text.length : lineStart);
        Arrays.fill(passed, 0, column, (byte) ' ');
        for (int i = 0; i < passed.length - 1; i++) {
            if (passed[i] == '\r' && passed[i + 1] != '\n') {
                throw new InputException("a lone carriage return ends a line that indentation does not show");
            }
        }
        return passed;
    }

    private boolean startsPlain(int start) {
        return INDICATORS.indexOf(at(start)) < 0 || (at(start) == '-' && at(start + 1) > ' ');
    }

    /** An empty mapping or list, or quoted text without escapes. */
    private @Nullable Object enclosed(int start, int end) {
        int first = at(start);
        if (end - start == 2 && first == '{' && at(start + 1) == '}') {
            return new Mapping(line);
        }
        if (end - start == 2 && first == '[' && at(start + 1) == ']') {
            return List.of();
        }
        if (end - start < 2 || (first != '"' && first != '\'') || at(end - 1) != first) {
            return null;
        }
        String content = ascii(start + 1, end - 1);
        return content.indexOf(first) < 0 && content.indexOf('\\') < 0 ? content : null;
    }

    /** Moves from the start of a line past blank lines and plain comments. */
    private void settle(int from) {
        lineStart = from;
        while (true) {
            position = lineStart;
            while (at(position) == ' ') {
                position++;
            }
            int end = position;
            if (at(end) == '#') {
                while (at(end) >= ' ' && at(end) < 0x7f) {
                    end++;
                }
            }
            if (atEnd() || !isLineEnd(end)) {
                return;
            }
            lineStart = startOfNextLine(end);
        }
    }

    private int startOfNextLine(int from) {
        line++;
        for (int i = from; i < text.length; i++) {
            if (text[i] == '\n') {
                return i + 1;
            }
        }
        return text.length;
    }

    private boolean isDash(int index) {
        return at(index) == '-' && (at(index + 1) == ' ' || isLineEnd(index + 1));
    }

    private boolean isLineEnd(int index) {
        return at(index) == '\n' || (at(index) == '\r' && at(index + 1) == '\n');
    }

    private static boolean isWord(int c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
    }

    /** The text ends in as many line feeds as are asked for. */
    private int at(int index) {
        return index < text.length ? text[index] & 0xff : '\n';
    }

    private String ascii(int start, int end) {
        return new String(text, start, end - start, StandardCharsets.ISO_8859_1);
    }
}
