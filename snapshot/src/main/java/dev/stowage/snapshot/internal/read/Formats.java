package dev.stowage.snapshot.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.function.ToLongBiFunction;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** The library calls for gzip, tar and UTF-16. A class apart, since loading them costs a small run a fifth of its reading. */
final class Formats {
    private Formats() {}

    static boolean isGzip(byte[] signature) {
        return GzipCompressorInputStream.matches(signature, signature.length);
    }

    static boolean isTar(byte[] signature) {
        return TarArchiveInputStream.matches(signature, signature.length);
    }

    static InputStream gunzip(InputStream packed, String name) throws IOException {
        return new Gunzip(packed, name);
    }

    /** Hands the path and content of each file to the reader, in the archive's order, and sums what it returns. */
    static long untar(InputStream in, ToLongBiFunction<String, InputStream> reader) throws IOException {
        long sum = 0;
        TarArchiveInputStream archive = new TarArchiveInputStream(in, UTF_8.name());
        for (TarArchiveEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
            if (entry.isFile() && !entry.isSparse()) {
                sum += reader.applyAsLong(entry.getName(), archive);
            }
        }
        return sum;
    }

    /** Text is UTF-8 already unless its byte order mark names UTF-16. */
    static InputStream toUtf8(InputStream text) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(text)
                .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        if (!marked.hasBOM()) {
            return marked;
        }
        return ReaderInputStream.builder()
                .setReader(new InputStreamReader(
                        marked, Charset.forName(marked.getBOMCharsetName()).newDecoder()))
                .setCharset(UTF_8)
                .get();
    }
}
