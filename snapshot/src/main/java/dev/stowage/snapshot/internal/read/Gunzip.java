package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** Unpacks all members of a gzip stream, and refuses data that expands out of all proportion. Leaves its source open. */
final class Gunzip extends GzipCompressorInputStream {
    private final String name;

    @SuppressWarnings("deprecation") // The builder that replaces this constructor cannot make a subclass.
    Gunzip(InputStream packed, String name) throws IOException {
        super(CloseShieldInputStream.wrap(packed), true);
        this.name = name;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = super.read(target, offset, length);
        if (getUncompressedCount() > ReadLimits.GZIP_BYTES + ReadLimits.GZIP_RATIO * getCompressedCount()) {
            throw new InputException("expands beyond the limit of " + (ReadLimits.GZIP_BYTES >> 20) + " MiB plus "
                            + ReadLimits.GZIP_RATIO + " times its size; if it is a real dump, unpack it first")
                    .at(name);
        }
        return count;
    }
}
