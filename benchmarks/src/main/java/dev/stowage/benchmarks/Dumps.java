package dev.stowage.benchmarks;

import dev.stowage.snapshot.internal.read.DumpReader;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Loads a benchmark's input. */
final class Dumps {
    private Dumps() {}

    /** The file's objects in the file's order, as a client that had listed them would hold them. */
    static List<HasMetadata> objectsOf(String file) {
        if (file.isEmpty()) {
            throw new IllegalArgumentException("name the input with -p dump=FILE");
        }
        return objectsOf(Path.of(file), InputStream.nullInputStream());
    }

    static List<HasMetadata> objectsOf(InputStream text) {
        return objectsOf(Path.of("-"), text);
    }

    private static List<HasMetadata> objectsOf(Path file, InputStream standardInput) {
        List<Map.Entry<Integer, HasMetadata>> byLine = Collections.synchronizedList(new ArrayList<>());
        DumpReader.read(List.of(file), standardInput, (object, origin) -> byLine.add(Map.entry(origin.line(), object)));
        return byLine.stream()
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }
}
