package dev.stowage.snapshot.input;

import dev.stowage.snapshot.StoreKind;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.internal.read.ReadReport;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Loads a {@link Cluster}, with options. Immutable: each option gives a new loader. */
public final class ClusterLoader {
    private final StoreKind storeKind;
    private final boolean usesDra;
    private final io.vavr.collection.Map<Workloads.Name, Integer> scales;

    ClusterLoader() {
        this(StoreKind.DELTA, true, io.vavr.collection.LinkedHashMap.empty());
    }

    private ClusterLoader(
            StoreKind storeKind, boolean usesDra, io.vavr.collection.Map<Workloads.Name, Integer> scales) {
        this.storeKind = storeKind;
        this.usesDra = usesDra;
        this.scales = scales;
    }

    public ClusterLoader withStore(StoreKind kind) {
        return new ClusterLoader(kind, usesDra, scales);
    }

    /** Ignores claims, slices and device classes. The cluster has a warning if any pod has claims. */
    public ClusterLoader withoutDra() {
        return new ClusterLoader(storeKind, false, scales);
    }

    /** Sets the replica count of a workload in the input, such as a {@code Deployment}. */
    public ClusterLoader scaling(String kind, ObjectKey workload, int replicas) {
        if (replicas < 0 || kind.equals("DaemonSet")) {
            throw new InputException("cannot scale " + kind + "/" + workload
                    + (replicas < 0 ? " to fewer than 0 replicas" : ": a DaemonSet has one pod for each node"));
        }
        return new ClusterLoader(storeKind, usesDra, scales.put(new Workloads.Name(kind, workload), replicas));
    }

    /**
     * Reads files and folders in any of the forms that {@code docs/input.md} lists. The path {@code -} is the stream.
     *
     * @throws InputException naming the file, line, object and field
     */
    public Cluster read(List<Path> files, InputStream standardInput) {
        EntryConverter converter = new EntryConverter();
        List<Entry> entries = Collections.synchronizedList(new ArrayList<>());
        Map<Thread, EntryConverter> converters = new ConcurrentHashMap<>();
        ReadReport report = DumpReader.read(files, standardInput, (object, origin) -> {
            Entry entry = converters
                    .computeIfAbsent(Thread.currentThread(), unused -> converter.forOneThread())
                    .convert(object, origin);
            if (entry != null) {
                entries.add(entry);
            }
        });
        return new ClusterAssembly(new Inventory(entries), converter.core(), this).assemble(report);
    }

    /**
     * Converts objects, which are not changed. Kinds that Stowage does not use are skipped.
     *
     * @throws InputException naming the object and field
     */
    public Cluster load(Collection<? extends HasMetadata> objects) {
        EntryConverter converter = new EntryConverter();
        Conversion conversion = new Conversion(converter);
        SortedEntries entries = conversion.of(objects);
        return new ClusterAssembly(new Inventory(entries), converter.core(), this)
                .assemble(new ReadReport(conversion.skippedKinds(), List.of()));
    }

    StoreKind storeKind() {
        return storeKind;
    }

    boolean usesDra() {
        return usesDra;
    }

    Map<Workloads.Name, Integer> scales() {
        return scales.toJavaMap(LinkedHashMap::new, entry -> entry);
    }
}
