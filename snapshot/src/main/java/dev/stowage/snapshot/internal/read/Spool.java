package dev.stowage.snapshot.internal.read;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fragments that wait, in order. Past a few megabytes their text goes to a temporary file that only its owner reads. */
final class Spool implements AutoCloseable {
    private static final int MEMORY_BYTES = 8 << 20;

    private final Deque<Supplier<Fragment>> waiting = new ArrayDeque<>();
    private long bytes;
    private @Nullable FileChannel file;

    void add(Fragment fragment) {
        bytes += fragment.size();
        waiting.add(bytes > MEMORY_BYTES && fragment instanceof Fragment.Text text ? store(text) : () -> fragment);
    }

    void drain(Consumer<Fragment> consumer) {
        while (!waiting.isEmpty()) {
            consumer.accept(waiting.remove().get());
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Supplier<Fragment> store(Fragment.Text text) {
        Origin origin = text.origin();
        Fragment.Syntax syntax = text.syntax();
        int size = text.size();
        try {
            FileChannel channel = file();
            long offset = channel.position();
            for (ByteBuffer buffer = ByteBuffer.wrap(text.bytes()); buffer.hasRemaining(); ) {
                channel.write(buffer);
            }
            return () -> new Fragment.Text(syntax, load(channel, offset, size), origin);
        } catch (IOException e) {
            throw origin.refuse("the items of this long list must wait for its kind, but a temporary file cannot be"
                    + " written: " + e.getMessage());
        }
    }

    private static byte[] load(FileChannel channel, long offset, int size) {
        byte[] bytes = new byte[size];
        try {
            for (ByteBuffer buffer = ByteBuffer.wrap(bytes); buffer.hasRemaining(); ) {
                if (channel.read(buffer, offset + buffer.position()) < 0) {
                    throw new EOFException();
                }
            }
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private FileChannel file() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("stowage", ".items"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }
}
