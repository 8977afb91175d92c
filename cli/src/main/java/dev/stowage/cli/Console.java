package dev.stowage.cli;

import dev.stowage.cli.internal.document.Text;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The streams of one run. Standard output holds the answer alone.
 *
 * @param outFailure why standard output could not be written, if it could not
 */
record Console(InputStream in, PrintWriter out, PrintWriter err, Supplier<Optional<IOException>> outFailure) {
    Console(InputStream in, PrintWriter out, PrintWriter err) {
        this(in, out, err, Optional::empty);
    }

    static Console system() {
        return writingTo(
                new FileOutputStream(FileDescriptor.out), System.in, writer(new FileOutputStream(FileDescriptor.err)));
    }

    static Console writingTo(OutputStream out, InputStream in, PrintWriter err) {
        UntilFailure guarded = new UntilFailure(out);
        return new Console(in, writer(guarded), err, () -> Optional.ofNullable(guarded.failure));
    }

    private static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(new BufferedWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8), 1 << 16));
    }

    /** Whether standard error is a terminal. The launcher says so, since Java cannot tell. */
    static boolean showsProgress() {
        return Boolean.getBoolean("stowage.progress");
    }

    void complain(String message) {
        err.println("stowage: " + Text.safe(message));
    }

    /** Flushes the answer, and says why it was lost if it was. A reader that has seen enough, such as {@code head}, is no loss. */
    Optional<String> finish() {
        out.flush();
        return outFailure
                .get()
                .map(failure -> String.valueOf(failure.getMessage()))
                .filter(cause -> !cause.toLowerCase(Locale.ROOT).contains("pipe"));
    }

    /** Keeps the first failure, which a PrintWriter would swallow, and drops what comes after it. */
    private static final class UntilFailure extends OutputStream {
        private final OutputStream target;
        private @Nullable IOException failure;

        UntilFailure(OutputStream target) {
            this.target = target;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                if (failure == null) {
                    target.write(bytes, offset, length);
                }
            } catch (IOException problem) {
                failure = problem;
            }
        }
    }
}
