package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/** Brings text to UTF-8, the only encoding that the splitters and parsers know. */
final class Encodings {
    private Encodings() {}

    /** A byte order mark stays, as UTF-8. Binary data is refused. */
    static InputStream toUtf8(Peeked content, String name) {
        if (content.has(0, 0xff, 0xfe) || isAsciiWithZeros(content, 1)) {
            return new Transcoded(content.stream(), StandardCharsets.UTF_16LE);
        }
        if (content.has(0, 0xfe, 0xff) || isAsciiWithZeros(content, 0)) {
            return new Transcoded(content.stream(), StandardCharsets.UTF_16BE);
        }
        if (isBinary(content)) {
            throw new InputException("is binary data; Stowage reads YAML and JSON, plain or in gzip or tar").at(name);
        }
        boolean onlyReturns = content.hasAny(value -> value == '\r') && !content.hasAny(value -> value == '\n');
        return onlyReturns ? new ReturnsAsLineFeeds(content.stream()) : content.stream();
    }

    static boolean isBinary(Peeked content) {
        return content.hasAny(value -> value < '\t');
    }

    /** UTF-16 without its mark shows in the zero that pads each ASCII character. */
    private static boolean isAsciiWithZeros(Peeked content, int firstZero) {
        return IntStream.range(0, 8).allMatch(i -> content.has(i, 0) == (i % 2 == firstZero));
    }

    /** YAML lets a carriage return alone end a line; the splitters look for line feeds. */
    private static final class ReturnsAsLineFeeds extends BlockStream {
        private final InputStream in;

        ReturnsAsLineFeeds(InputStream in) {
            this.in = in;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = in.read(target, offset, length);
            for (int i = offset; i < offset + count; i++) {
                target[i] = target[i] == '\r' ? (byte) '\n' : target[i];
            }
            return count;
        }
    }

    private static final class Transcoded extends BlockStream {
        private final Reader text;
        private final char[] characters = new char[1 << 13];
        private ByteArrayInputStream encoded = new ByteArrayInputStream(new byte[0]);

        Transcoded(InputStream in, Charset charset) {
            text = new InputStreamReader(in, charset.newDecoder());
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            if (encoded.available() == 0) {
                int count = text.read(characters, 0, characters.length - 1);
                if (count < 0) {
                    return count;
                }
                if (Character.isHighSurrogate(characters[count - 1])) {
                    characters[count++] = (char) text.read();
                }
                encoded = new ByteArrayInputStream(new String(characters, 0, count).getBytes(StandardCharsets.UTF_8));
            }
            return encoded.read(target, offset, length);
        }
    }
}
