package dev.stowage.snapshot.internal.read;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.model.InputException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.BOMInputStream;

/** Turns the paths that a user names into streams of UTF-8 text: files, pipes, folders, gzip and tar. */
final class Sources {
    private static final List<String> EXTENSIONS = List.of(".yaml", ".yml", ".json", ".jsonl", ".ndjson");
    private static final String NO_MANIFESTS = "holds no .yaml, .yml or .json file with an object in it";
    private static final int SIGNATURE_BYTES = 512;

    private final InputStream standardInput;
    private final Function<ByteScanner, Documents> documents;
    private final Findings findings;

    Sources(InputStream standardInput, Function<ByteScanner, Documents> documents, Findings findings) {
        this.standardInput = standardInput;
        this.documents = documents;
        this.findings = findings;
    }

    void read(Path path) {
        if (path.toString().equals("-")) {
            require(readStream("standard input", standardInput, this::readNamed), "standard input", "is empty");
        } else if (Files.isDirectory(path)) {
            require(readFolder(path, new HashSet<>()), path.toString(), NO_MANIFESTS);
        } else {
            require(readFile(path, this::readNamed), path.toString(), "is empty: it holds no Kubernetes object");
        }
    }

    /** Reads one file of any format as UTF-8 text, without its byte order mark. */
    static <T> T readText(Path file, IOFunction<InputStream, T> reader) {
        List<T> result = new ArrayList<>();
        readFile(file, (name, content) -> {
            result.add(reader.apply(BOMInputStream.builder()
                    .setInputStream(Formats.toUtf8(content))
                    .get()));
            return 1;
        });
        return result.get(0);
    }

    /** Reads unpacked content to its end, and tells how many documents it had. */
    private interface ContentReader {
        long read(String name, InputStream content) throws IOException;
    }

    private static void require(long documents, String name, String problem) {
        if (documents == 0) {
            throw new InputException(problem).at(name);
        }
    }

    private long readFolder(Path folder, Set<Path> visited) {
        List<Path> children;
        try (Stream<Path> listing = Files.list(folder)) {
            // Links may lead in a circle.
            children = visited.add(folder.toRealPath()) ? listing.sorted().toList() : List.of();
        } catch (IOException e) {
            throw unreadable(folder.toString(), e);
        }
        long count = 0;
        for (Path child : children) {
            String name = child.getFileName().toString();
            if (Files.isDirectory(child)) {
                count += name.startsWith(".") ? 0 : readFolder(child, visited);
            } else if (isManifest(name)) {
                count += readFile(child, this::readFound);
            }
        }
        return count;
    }

    private long readArchive(String name, InputStream content) throws IOException {
        long count = Formats.untar(
                content,
                (path, file) -> isManifest(path.substring(path.lastIndexOf('/') + 1))
                        ? readStream(name + "/" + path, file, this::readFound)
                        : 0);
        require(count, name, NO_MANIFESTS);
        return count;
    }

    private static boolean isManifest(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        return !name.startsWith(".")
                && EXTENSIONS.stream().anyMatch(end -> lowerCase.endsWith(end) || lowerCase.endsWith(end + ".gz"));
    }

    /** What the user named must be an archive or hold Kubernetes objects. */
    private long readNamed(String name, InputStream content) throws IOException {
        byte[] signature = signature(content);
        return !isPlain(signature) && Formats.isTar(signature)
                ? readArchive(name, content)
                : documents.apply(text(name, content)).read();
    }

    /** A file that was found in a folder or archive may be about anything. */
    private long readFound(String name, InputStream content) throws IOException {
        Documents found = documents.apply(text(name, content));
        if (found.resembleObjects()) {
            return found.read();
        }
        findings.passedOver(name);
        return 0;
    }

    private static long readFile(Path file, ContentReader reader) {
        try (InputStream in = open(file)) {
            return readStream(file.toString(), in, reader);
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    /** A buffer asks its stream how much is available, which the stream of a channel cannot say of a pipe. */
    private static InputStream open(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).isOther()
                ? new FileInputStream(file.toFile())
                : Files.newInputStream(file);
    }

    private static long readStream(String name, InputStream raw, ContentReader reader) {
        try {
            InputStream in = new BufferedInputStream(raw);
            byte[] signature = signature(in);
            if (isPlain(signature) || !Formats.isGzip(signature)) {
                return reader.read(name, in);
            }
            try (InputStream unpacked = new BufferedInputStream(Formats.gunzip(in, name))) {
                return reader.read(name, unpacked);
            }
        } catch (IOException e) {
            throw unreadable(name, e);
        } catch (UncheckedIOException e) {
            throw unreadable(name, requireNonNull(e.getCause()));
        }
    }

    private static byte[] signature(InputStream buffered) throws IOException {
        buffered.mark(SIGNATURE_BYTES);
        byte[] signature = buffered.readNBytes(SIGNATURE_BYTES);
        buffered.reset();
        return signature;
    }

    /** gzip, tar and UTF-16 all have a zero among their first bytes, and UTF-8 text has none. */
    private static boolean isPlain(byte[] signature) {
        return new String(signature, StandardCharsets.ISO_8859_1).indexOf(0) < 0;
    }

    private static ByteScanner text(String name, InputStream content) throws IOException {
        return new ByteScanner(name, isPlain(signature(content)) ? content : Formats.toUtf8(content));
    }

    private static InputException unreadable(String name, IOException cause) {
        String problem;
        if (cause instanceof NoSuchFileException) {
            problem = "there is no such file";
        } else if (cause instanceof AccessDeniedException) {
            problem = "cannot be read: permission denied";
        } else if (cause instanceof EOFException) {
            problem = "is cut off: the archive ends too early";
        } else if (cause instanceof CharacterCodingException) {
            problem = "starts as UTF-16 but is damaged or cut off";
        } else {
            problem =
                    "cannot be read: " + (cause instanceof FileSystemException e ? e.getReason() : cause.getMessage());
        }
        return new InputException(problem).at(name);
    }
}
