package dev.stowage.cli;

import dev.stowage.cli.output.Text;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** The streams of one run. Standard output holds the answer alone. */
record Console(InputStream in, PrintWriter out, PrintWriter err) {
    static Console system() {
        return new Console(System.in, writer(FileDescriptor.out), writer(FileDescriptor.err));
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new BufferedWriter(
                new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8), 1 << 16));
    }

    void complain(String message) {
        err.println("stowage: " + Text.safe(message));
    }
}
