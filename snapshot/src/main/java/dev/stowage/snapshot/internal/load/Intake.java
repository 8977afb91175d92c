package dev.stowage.snapshot.internal.load;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.internal.Parallel;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.PodConverter;
import dev.stowage.snapshot.internal.convert.ReadAhead;
import dev.stowage.snapshot.internal.convert.Timestamps;
import dev.stowage.snapshot.internal.kinds.EntryConverter;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.kinds.UnreadObjects;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.internal.read.Origin;
import dev.stowage.snapshot.internal.read.ReadReport;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.internal.state.InputNotes;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Takes in an input's objects on several threads, names its manifests as kubectl and Helm would, and has the cluster assembled. Used once. */
public final class Intake {
    /** How many objects one thread takes at a time. */
    private static final int BATCH = 512;

    /** A manifest with a {@code generateName}. It is named once all are known, so that their order does not matter. */
    private record Unnamed(HasMetadata object, @Nullable Origin origin) {}

    private final LoadOptions options;
    private final EntryConverter shared = new EntryConverter();
    private final Queue<Worker> workers = new ConcurrentLinkedQueue<>();
    private final SortedMap<String, Integer> skippedKinds = new ConcurrentSkipListMap<>();
    private final Queue<UnevaluatedObject> notEvaluated = new ConcurrentLinkedQueue<>();
    private final Queue<Unnamed> unnamed = new ConcurrentLinkedQueue<>();

    public Intake(LoadOptions options) {
        this.options = options;
    }

    public ClusterContents read(List<Path> files, InputStream standardInput) {
        Map<Thread, Worker> byThread = new ConcurrentHashMap<>();
        AtomicLong count = new AtomicLong();
        ReadReport report = DumpReader.read(files, standardInput, (object, origin) -> {
            byThread.computeIfAbsent(Thread.currentThread(), unused -> newWorker())
                    .take(object, origin);
            if (count.incrementAndGet() % BATCH == 0) {
                options.progress.report("Reading objects", count.get(), 0);
            }
        });
        report.skippedKinds().forEach((kind, number) -> skippedKinds.merge(kind, number, Integer::sum));
        return assemble(Parallel.map(List.copyOf(workers), Worker::drain), report.warnings());
    }

    /** Converts on the common pool if the objects are many, and throws for the first one that has a problem. */
    public ClusterContents load(Collection<? extends HasMetadata> objects) {
        // Unlike List.copyOf, this does not visit each object, which is a cache miss.
        List<HasMetadata> all = new ArrayList<>(objects);
        return assemble(Parallel.mapWithState(Parallel.batches(all, BATCH), () -> newWorker()::takeAll), List.of());
    }

    private Worker newWorker() {
        Worker worker = new Worker();
        workers.add(worker);
        return worker;
    }

    /** One thread's share. */
    private final class Worker {
        private final PodConverter pods = shared.core().podsInARow();
        private final EntryConverter converter = shared.forOneThread(pods);
        private final List<ObjectEntry> entries = new ArrayList<>(BATCH);
        private String newest = "";

        SortedEntries takeAll(List<HasMetadata> objects) {
            ReadAhead ahead = pods.newReadAhead();
            for (int i = 0; i < objects.size(); i++) {
                if (i % ReadAhead.OBJECTS == 0) {
                    ahead.fetch(objects, i);
                }
                HasMetadata object = objects.get(i);
                try {
                    take(object, null);
                } catch (InputException problem) {
                    ObjectMeta metadata = Objects.requireNonNullElseGet(object.getMetadata(), ObjectMeta::new);
                    throw problem.inObject(object.getKind() + " "
                            + new ObjectKey(Fields.text(metadata.getNamespace()), Fields.text(metadata.getName())));
                }
            }
            return drain();
        }

        /** What was taken since the last call. */
        SortedEntries drain() {
            SortedEntries sorted = new SortedEntries(entries);
            entries.clear();
            return sorted;
        }

        void take(HasMetadata given, @Nullable Origin origin) {
            HasMetadata object = given;
            ObjectMeta metadata = given.getMetadata();
            if (metadata != null && !Metadata.isRecord(given)) {
                if (UnreadObjects.isIdleHook(given)) {
                    skippedKinds.merge(given.getKind() + " (hook)", 1, Integer::sum);
                    return;
                }
                boolean isGenerated = Fields.text(metadata.getName()).isEmpty()
                        && !Fields.text(metadata.getGenerateName()).isEmpty();
                boolean isMoved = options.namespace.isPresent()
                        && Fields.text(metadata.getNamespace()).isEmpty();
                Optional<Kind<?>> kind = isGenerated || isMoved ? Kinds.of(given) : Optional.empty();
                if (kind.isPresent()) {
                    // A caller's objects stay as they are.
                    object = origin == null ? EntryConverter.copyOf(given) : given;
                    if (isMoved && kind.get().is(Kind.Trait.NAMESPACED)) {
                        object.getMetadata().setNamespace(options.namespace.get());
                    }
                    if (isGenerated) {
                        object.getMetadata().setName(metadata.getGenerateName());
                        if (shared.convert(object, origin) != null) {
                            unnamed.add(new Unnamed(object, origin));
                            return;
                        }
                    }
                }
            }
            ObjectEntry entry = converter.convert(object, origin);
            if (entry == null) {
                UnreadObjects.doubtAbout(object)
                        .filter(doubt -> !options.ignoredKinds.exists(doubt::isOfKind))
                        .ifPresentOrElse(notEvaluated::add, () -> skippedKinds.merge(given.getKind(), 1, Integer::sum));
            } else {
                entries.add(entry);
                newest = Timestamps.later(newest, Timestamps.newestIn(object));
            }
        }
    }

    private ClusterContents assemble(List<SortedEntries> parts, List<String> warnings) {
        InputNotes notes = InputNotes.of(
                warnings,
                Collections.unmodifiableSortedMap(new TreeMap<>(skippedKinds)),
                workers.stream().map(worker -> worker.newest).reduce("", Timestamps::later),
                options.ignoredKinds.toJavaSet(),
                List.copyOf(notEvaluated));
        List<SortedEntries> all = new ArrayList<>(parts);
        all.add(new SortedEntries(generated()));
        LoadedObjects objects = new LoadedObjects(SortedEntries.merged(all));
        return ClusterAssembly.of(objects, shared.core(), options, notes);
    }

    /** The API server adds five random characters to a name. These get {@code new1}, {@code new2} and so on. */
    private List<ObjectEntry> generated() {
        Map<String, Integer> counts = new HashMap<>();
        List<ObjectEntry> entries = new ArrayList<>();
        for (Unnamed each : unnamed.stream()
                .sorted(Comparator.comparing(one -> one.object().toString()))
                .toList()) {
            ObjectMeta metadata = each.object().getMetadata();
            metadata.setName(
                    metadata.getGenerateName() + "new" + counts.merge(metadata.getGenerateName(), 1, Integer::sum));
            entries.add(requireNonNull(shared.convert(each.object(), each.origin())));
        }
        return entries;
    }
}
