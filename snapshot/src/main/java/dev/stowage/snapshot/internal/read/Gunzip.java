package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Unpacks gzip, and refuses data that expands out of all proportion. */
final class Gunzip extends BlockStream {
    private final InputStream unpacked;
    private final String name;
    private long packedBytes;
    private long unpackedBytes;

    Gunzip(InputStream packed, String name) throws IOException {
        this.name = name;
        this.unpacked = new GZIPInputStream(counting(packed), 1 << 16);
    }

    static boolean matches(Peeked content) {
        return content.has(0, 0x1f, 0x8b);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = unpacked.read(target, offset, length);
        unpackedBytes += Math.max(count, 0);
        if (unpackedBytes > Limits.GZIP_BYTES + Limits.GZIP_RATIO * packedBytes) {
            throw new InputException("expands beyond the limit of " + (Limits.GZIP_BYTES >> 20) + " MiB plus "
                            + Limits.GZIP_RATIO + " times its size; if it is a real dump, unpack it first")
                    .at(name);
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        unpacked.close();
    }

    private InputStream counting(InputStream packed) {
        return new BlockStream() {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = packed.read(target, offset, length);
                packedBytes += Math.max(count, 0);
                return count;
            }

            /** GZIPInputStream looks for a further member only if this is positive, which on a pipe is chance. */
            @Override
            public int available() {
                return 1;
            }
        };
    }
}
