package dev.stowage.cli;

import dev.stowage.estimator.capacity.Capacity;
import dev.stowage.estimator.capacity.CapacityCounter;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.json.JsonMapper;

/** The file that {@code --of} names: one pod or workload, and the objects that it needs, such as a claim template. */
final class WorkloadFile {
    private final Path file;
    private final HasMetadata object;
    private final List<HasMetadata> companions;

    private WorkloadFile(Path file, HasMetadata object, List<HasMetadata> companions) {
        this.file = file;
        this.object = object;
        this.companions = companions;
    }

    static WorkloadFile read(Path file, InputStream standardInput) {
        List<HasMetadata> objects = Collections.synchronizedList(new ArrayList<>());
        DumpReader.read(List.of(file), standardInput, (object, origin) -> objects.add(object));
        List<HasMetadata> wanted =
                objects.stream().filter(WorkloadFile::isPodOrWorkload).toList();
        if (wanted.size() != 1) {
            throw new InputException("--of: " + file + " must hold one pod or workload, and has "
                    + (wanted.isEmpty()
                            ? "none"
                            : wanted.size() + ": "
                                    + Phrases.some(wanted.stream().map(WorkloadFile::nameOf))));
        }
        return new WorkloadFile(
                file,
                wanted.get(0),
                objects.stream().filter(object -> !isPodOrWorkload(object)).toList());
    }

    private static boolean isPodOrWorkload(HasMetadata object) {
        return object.getKind().equals("Pod") || Kinds.isWorkload(object.getKind());
    }

    String name() {
        return nameOf(object);
    }

    private static String nameOf(HasMetadata object) {
        return object.getKind() + " " + Metadata.key(object);
    }

    /** The companions join the cluster and the workload must not, so they are handed to the loader as a file of their own. */
    Cluster loadWithCompanions(Function<List<Path>, Cluster> loader) {
        if (companions.isEmpty()) {
            return loader.apply(List.of());
        }
        try {
            Path copy = Files.createTempFile("objects-of-", "-" + file.getFileName());
            try {
                JsonMapper.shared().writeValue(copy, Map.of("apiVersion", "v1", "kind", "List", "items", companions));
                return loader.apply(List.of(copy));
            } finally {
                Files.deleteIfExists(copy);
            }
        } catch (IOException problem) {
            throw new InputException("--of: cannot write a temporary file (" + problem.getMessage() + "); move all but "
                    + name() + " from " + file + " to an input file");
        }
    }

    Capacity count(CapacityCounter counter, Cluster cluster) {
        try {
            return object instanceof Pod pod
                    ? counter.count(cluster, cluster.admit(pod))
                    : counter.count(cluster, cluster.workloadOf(object).orElseThrow());
        } catch (InputException problem) {
            throw problem.inObject(name()).at(file.toString());
        }
    }
}
