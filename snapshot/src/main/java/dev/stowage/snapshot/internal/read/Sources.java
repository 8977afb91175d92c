package dev.stowage.snapshot.internal.read;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.model.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Turns the paths that a user names into streams of UTF-8 text: files, pipes, folders, gzip and tar. */
final class Sources {
    private static final List<String> EXTENSIONS = List.of(".yaml", ".yml", ".json", ".jsonl", ".ndjson");
    private static final String NO_MANIFESTS = "holds no .yaml, .yml or .json file with an object in it";

    private final InputStream standardInput;
    private final ToIntFunction<ByteScanner> documents;

    /** The function reads a text to its end and tells how many documents it had. */
    Sources(InputStream standardInput, ToIntFunction<ByteScanner> documents) {
        this.standardInput = standardInput;
        this.documents = documents;
    }

    void read(Path path) {
        if (path.toString().equals("-")) {
            require(readStream("standard input", standardInput), "standard input", "is empty");
        } else if (Files.isDirectory(path)) {
            require(readFolder(path, new HashSet<>()), path.toString(), NO_MANIFESTS);
        } else {
            require(readFile(path), path.toString(), "is empty: it holds no Kubernetes object");
        }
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
            } else if (isManifest(name.endsWith(".gz") ? name.substring(0, name.length() - ".gz".length()) : name)) {
                count += readFile(child);
            }
        }
        return count;
    }

    private static boolean isManifest(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        return !name.startsWith(".") && EXTENSIONS.stream().anyMatch(lowerCase::endsWith);
    }

    private long readFile(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return readStream(file.toString(), in);
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    private long readStream(String name, InputStream raw) {
        try {
            Peeked file = Peeked.of(raw);
            if (!Gunzip.matches(file)) {
                return readUnpacked(name, file);
            }
            try (InputStream unpacked = new Gunzip(file.stream(), name)) {
                return readUnpacked(name, Peeked.of(unpacked));
            }
        } catch (IOException e) {
            throw unreadable(name, e);
        } catch (UncheckedIOException e) {
            throw unreadable(name, requireNonNull(e.getCause()));
        }
    }

    private long readUnpacked(String name, Peeked content) throws IOException {
        if (!content.has(TarArchive.MAGIC_OFFSET, 'u', 's', 't', 'a', 'r') || !Encodings.isBinary(content)) {
            return readText(name, content);
        }
        long count = 0;
        TarArchive archive = new TarArchive(content.stream());
        for (Optional<String> entry = archive.next(); entry.isPresent(); entry = archive.next()) {
            if (isManifest(entry.get().substring(entry.get().lastIndexOf('/') + 1))) {
                count += readText(name + "/" + entry.get(), Peeked.of(archive.content()));
            }
        }
        require(count, name, NO_MANIFESTS);
        return count;
    }

    private int readText(String name, Peeked content) {
        return documents.applyAsInt(new ByteScanner(name, Encodings.toUtf8(content, name)));
    }

    private static InputException unreadable(String name, IOException cause) {
        String problem;
        if (cause instanceof NoSuchFileException) {
            problem = "there is no such file";
        } else if (cause instanceof AccessDeniedException) {
            problem = "cannot be read: permission denied";
        } else if (cause instanceof java.io.EOFException) {
            problem = "is cut off: the archive ends too early";
        } else if (cause instanceof java.nio.charset.CharacterCodingException) {
            problem = "starts as UTF-16 but is damaged or cut off";
        } else {
            problem =
                    "cannot be read: " + (cause instanceof FileSystemException e ? e.getReason() : cause.getMessage());
        }
        return new InputException(problem).at(name);
    }
}
