package dev.stowage.testdata;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the project's example clusters and recorded cases, and writes a test's own input. */
public final class TestFiles {
    private TestFiles() {}

    /** The project's root, from whichever module the tests run in. */
    public static Path root() {
        Path folder = Path.of("").toAbsolutePath();
        while (!Files.isDirectory(folder.resolve("testdata/examples"))) {
            folder = requireNonNull(folder.getParent(), "the tests must run inside the project");
        }
        return folder;
    }

    /** A path below {@code testdata/examples}. */
    public static Path example(String path) {
        return root().resolve("testdata/examples").resolve(path);
    }

    /** A file with this text, which is deleted when the tests end. */
    public static Path containing(String text) {
        try {
            Path file = Files.createTempFile("cluster", ".yaml");
            file.toFile().deleteOnExit();
            return Files.writeString(file, text);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
