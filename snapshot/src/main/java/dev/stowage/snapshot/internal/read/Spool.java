package dev.stowage.snapshot.internal.read;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The items of one list while they wait for its kind. Past a few megabytes their text goes to a temporary file that
 * only its owner can read.
 */
final class Spool implements AutoCloseable {
    private static final int MEMORY_BYTES = 8 << 20;
    private static final int BYTES_PER_FRAGMENT = 100;

    private final Deque<Fragment> inMemory = new ArrayDeque<>();
    private long bytes;
    private @Nullable Overflow overflow;

    void add(Fragment fragment) {
        bytes += fragment.size() + BYTES_PER_FRAGMENT;
        if (bytes <= MEMORY_BYTES || !(fragment instanceof Fragment.Text text)) {
            inMemory.add(fragment);
            return;
        }
        try {
            if (overflow == null) {
                overflow = new Overflow(text);
            }
            overflow.write(text);
        } catch (IOException e) {
            throw text.origin()
                    .refuse(
                            "the items of this long list must wait for its kind, but a temporary file cannot be written: "
                                    + e.getMessage());
        }
    }

    /** Hands over all that waits. Nothing may be added afterwards. */
    void drain(Consumer<Fragment> consumer) {
        while (!inMemory.isEmpty()) {
            consumer.accept(inMemory.remove());
        }
        try {
            if (overflow != null) {
                overflow.replay(consumer);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            if (overflow != null) {
                overflow.file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Overflow {
        private final Fragment.Syntax syntax;
        private final Origin origin;
        private final FileChannel file;
        private final DataOutputStream out;
        private long count;

        /** All items share the first one's file and syntax. */
        Overflow(Fragment.Text first) throws IOException {
            syntax = first.syntax();
            origin = first.origin();
            file = FileChannel.open(
                    Files.createTempFile("stowage", ".items"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
            out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16));
        }

        void write(Fragment.Text text) throws IOException {
            out.writeInt(text.origin().line());
            out.writeInt(text.size());
            out.write(text.bytes());
            count++;
        }

        void replay(Consumer<Fragment> consumer) throws IOException {
            out.flush();
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)), 1 << 16));
            for (; count > 0; count--) {
                int line = in.readInt();
                byte[] text = new byte[in.readInt()];
                in.readFully(text);
                consumer.accept(new Fragment.Text(syntax, text, origin.atLine(line)));
            }
        }
    }
}
