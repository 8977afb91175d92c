package dev.stowage.snapshot.internal.read;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A window on a stream of UTF-8 that counts lines. It holds the bytes passed since the last {@link #take} or {@link
 * #drop}, and refuses to hold more than one object may have.
 */
final class ByteScanner {
    /** What {@link #peek} gives beyond the last byte. */
    static final int END = -1;

    private final String file;
    private final InputStream in;
    private byte[] buffer = new byte[1 << 16];
    private int start;
    private int position;
    private int limit;
    private int line = 1;
    private int startLine = 1;
    private boolean ended;

    ByteScanner(String file, InputStream in) {
        this.file = file;
        this.in = in;
    }

    /** Where the held bytes start. */
    Origin start() {
        return new Origin(file, startLine);
    }

    Origin here() {
        return new Origin(file, line);
    }

    int peek(int ahead) {
        while (position + ahead >= limit) {
            if (!fill()) {
                return END;
            }
        }
        return buffer[position + ahead] & 0xff;
    }

    /** The held byte that many places back, or {@link #END}. */
    int behind(int distance) {
        return position - distance < start ? END : buffer[position - distance] & 0xff;
    }

    /** Whether the text stands that far ahead. Each of its characters is one byte. */
    boolean has(int ahead, String text) {
        for (int i = 0; i < text.length(); i++) {
            if (peek(ahead + i) != text.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The first distance from {@code ahead} on at which there is no space, tab or carriage return. */
    int pastBlanks(int ahead) {
        int at = ahead;
        for (int next = peek(at); next == ' ' || next == '\t' || next == '\r'; next = peek(at)) {
            at++;
        }
        return at;
    }

    /** The rest of the line, up to a length, with a character for each byte. */
    String peekLine(int maxLength) {
        int length = 0;
        while (length < maxLength && peek(length) != END && peek(length) != '\n' && peek(length) != '\r') {
            length++;
        }
        return new String(buffer, position, length, StandardCharsets.ISO_8859_1);
    }

    /** The bytes ahead, up to a length. */
    byte[] peekBytes(int maxLength) {
        int length = peek(maxLength - 1) == END ? limit - position : maxLength;
        return Arrays.copyOfRange(buffer, position, position + length);
    }

    int next() {
        int next = peek(0);
        if (next != END) {
            position++;
            line += next == '\n' ? 1 : 0;
        }
        return next;
    }

    void skip(int count) {
        for (int i = 0; i < count; i++) {
            next();
        }
    }

    /** Passes bytes up to the next one that the table marks, which must mark the line feed, and then that one. */
    int nextOf(boolean[] stops) {
        do {
            byte[] bytes = buffer;
            int end = limit;
            for (int at = position; at < end; at++) {
                int next = bytes[at] & 0xff;
                if (stops[next]) {
                    position = at + 1;
                    line += next == '\n' ? 1 : 0;
                    return next;
                }
            }
            position = end;
        } while (fill());
        return END;
    }

    /** A table for {@link #nextOf}. */
    static boolean[] stopsAt(String characters) {
        boolean[] stops = new boolean[256];
        for (int i = 0; i < characters.length(); i++) {
            stops[characters.charAt(i)] = true;
        }
        stops['\n'] = true;
        return stops;
    }

    /** The held bytes, which are then let go. */
    byte[] take() {
        checkSize(position);
        byte[] taken = Arrays.copyOfRange(buffer, start, position);
        drop();
        return taken;
    }

    void drop() {
        start = position;
        startLine = line;
    }

    private void checkSize(int end) {
        if (end - start > ReadLimits.OBJECT_BYTES) {
            throw start().refuse(ReadLimits.TOO_LARGE);
        }
    }

    private boolean fill() {
        if (ended) {
            return false;
        }
        if (limit == buffer.length) {
            checkSize(limit);
            byte[] target = limit - start > buffer.length / 2 ? new byte[buffer.length * 2] : buffer;
            System.arraycopy(buffer, start, target, 0, limit - start);
            buffer = target;
            position -= start;
            limit -= start;
            start = 0;
        }
        try {
            int count = in.read(buffer, limit, buffer.length - limit);
            ended = count < 0;
            limit += Math.max(count, 0);
            return !ended;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
