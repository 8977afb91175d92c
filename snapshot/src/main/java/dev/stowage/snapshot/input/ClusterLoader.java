package dev.stowage.snapshot.input;

import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.StoreKind;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.load.Intake;
import dev.stowage.snapshot.internal.load.LoadOptions;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Loads a {@link Cluster}, with options. Immutable: each option gives a new loader. */
public final class ClusterLoader {
    private final LoadOptions options;

    ClusterLoader(LoadOptions options) {
        this.options = options;
    }

    public ClusterLoader withStore(StoreKind kind) {
        return with(changed -> changed.store = kind);
    }

    /** Ignores claims, slices and device classes. The cluster has a warning if any pod has claims. */
    public ClusterLoader withoutDra() {
        return with(changed -> changed.usesDra = false);
    }

    /** Follows the rules of this version of Kubernetes, rather than those of the newest kubelet's. */
    public ClusterLoader withKubernetesVersion(KubernetesVersion version) {
        return with(changed -> changed.version = Optional.of(version));
    }

    /** Sets the replica count of a workload in the input, such as a {@code Deployment}. */
    public ClusterLoader scaling(String kind, ObjectKey workload, int replicas) {
        if (replicas < 0 || kind.equals("DaemonSet")) {
            throw new InputException("cannot scale " + kind + "/" + workload
                    + (replicas < 0 ? " to fewer than 0 replicas" : ": a DaemonSet has one pod for each node"));
        }
        return with(changed -> changed.scales = changed.scales.put(new ObjectId(kind, workload), replicas));
    }

    /** Sets every workload that has a HorizontalPodAutoscaler or a ScaledObject to this end of its range. */
    public ClusterLoader withHpasAt(HpaBound bound) {
        return with(changed -> changed.hpa = Optional.of(bound));
    }

    /** Applies the manifests that state no namespace in this one, as kubectl's {@code -n} does. */
    public ClusterLoader inNamespace(String namespace) {
        if (!namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
            throw new InputException('"' + namespace + "\" is not the name of a namespace");
        }
        return with(changed -> changed.namespace = Optional.of(namespace));
    }

    /** Skips the objects of a kind that would otherwise be among the {@link Cluster#objectsNotEvaluated}. */
    public ClusterLoader ignoringKind(String kind) {
        return with(changed -> changed.ignoredKinds = changed.ignoredKinds.add(kind));
    }

    /** Reports how many objects have been read. */
    public ClusterLoader withProgress(ProgressListener listener) {
        return with(changed -> changed.progress = listener);
    }

    private ClusterLoader with(Consumer<LoadOptions> change) {
        return new ClusterLoader(options.with(change));
    }

    /**
     * Reads files and folders in any of the forms that {@code docs/input.md} lists. The path {@code -} is the stream.
     *
     * @throws InputException naming the file, line, object and field
     */
    public Cluster read(List<Path> files, InputStream standardInput) {
        return new Intake(options).read(files, standardInput).asCluster();
    }

    /**
     * Converts objects, which are not changed. Kinds that Stowage does not use are skipped.
     *
     * @throws InputException naming the object and field
     */
    public Cluster load(Collection<? extends HasMetadata> objects) {
        return new Intake(options).load(objects).asCluster();
    }
}
