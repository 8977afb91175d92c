package dev.stowage.snapshot.internal.read;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A stream whose first bytes are known, to tell its format by. It works on pipes, and never closes its source. */
final class Peeked {
    private static final int SIZE = 512;

    private final byte[] head;
    private final InputStream rest;

    private Peeked(byte[] head, InputStream rest) {
        this.head = head;
        this.rest = rest;
    }

    static Peeked of(InputStream in) throws IOException {
        byte[] head = new byte[SIZE];
        return new Peeked(Arrays.copyOf(head, in.readNBytes(head, 0, SIZE)), in);
    }

    /** Whether these bytes stand at the offset. */
    boolean has(int offset, int... expected) {
        for (int i = 0; i < expected.length; i++) {
            if (offset + i >= head.length || head[offset + i] != (byte) expected[i]) {
                return false;
            }
        }
        return true;
    }

    boolean hasAny(IntPredicate test) {
        return IntStream.range(0, head.length).anyMatch(i -> test.test(head[i] & 0xff));
    }

    /** All the bytes, from the first. Call it once. */
    InputStream stream() {
        InputStream start = new ByteArrayInputStream(head);
        return new BlockStream() {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return (start.available() > 0 ? start : rest).read(target, offset, length);
            }
        };
    }
}
