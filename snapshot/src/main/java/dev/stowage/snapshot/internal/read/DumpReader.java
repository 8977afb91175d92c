package dev.stowage.snapshot.internal.read;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOFunction;

/** Reads dumps and manifests, in the forms and within the limits that {@code docs/input.md} lists. Thread-safe. */
public final class DumpReader {
    private DumpReader() {}

    /**
     * Hands every object of a kind that Stowage uses to the sink. The path {@code -} is standard input, which is left
     * open. No thread calls the sink once this method has ended.
     *
     * @throws InputException for the first problem in file order, with its file, line, object and field; the sink may
     *     have had other objects by then
     */
    public static ReadReport read(List<Path> files, InputStream standardInput, ObjectSink sink) {
        Findings findings = new Findings();
        Dispatcher dispatcher = new Dispatcher(sink, findings);
        Workers.run(workers -> {
            Sources sources = new Sources(standardInput, in -> new Documents(in, workers, dispatcher), findings);
            files.forEach(sources::read);
        });
        return findings.report();
    }

    /**
     * Reads a file that holds no Kubernetes objects, such as a price list. The reader gets it unpacked and in UTF-8.
     *
     * @throws InputException if the file cannot be read
     */
    public static <T> T readText(Path file, IOFunction<InputStream, T> reader) {
        return Sources.readText(file, reader);
    }

    /**
     * Binds an object that is nested in one of Stowage's own kinds, under the rules for a file's objects.
     *
     * @return empty for a kind that Stowage skips
     * @throws InputException with the path of the field at fault
     */
    public static Optional<HasMetadata> bind(Map<String, ?> object) {
        Mapping tree = JavaTrees.mapping(object);
        return ObjectBinding.bind(ObjectType.of(tree, ObjectType.UNKNOWN), tree, warning -> {});
    }

    /**
     * Binds a tree of maps, lists and scalars to a fabric8 type, such as a Node that states no kind.
     *
     * @throws InputException with the path of the field at fault
     */
    public static <T> T bind(Object tree, Class<T> type) {
        return new Binder(Lint.NONE).bind(JavaTrees.fromJava(tree), type, Selection.ALL);
    }
}
