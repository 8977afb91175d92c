package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;

/** The kind and name of an object. */
record ObjectId(String kind, ObjectKey key) implements Comparable<ObjectId> {
    /** An empty namespace is the default one, and a kind that has none ignores it. */
    static ObjectId of(String kind, String namespace, String name) {
        return new ObjectId(
                kind, new ObjectKey(Metadata.isClusterWide(kind) ? "" : Fields.text(namespace, "default"), name));
    }

    static ObjectId of(HasMetadata object) {
        return of(object.getKind(), Fields.text(Metadata.of(object).getNamespace()), Metadata.name(object));
    }

    static ObjectId of(Workload workload) {
        return new ObjectId(workload.kind(), workload.key());
    }

    String name() {
        return key.name();
    }

    /** The name by which pods know this workload: a CronJob stands for one run, which is a Job of the same name. */
    ObjectId asController() {
        return kind.equals("CronJob") ? new ObjectId("Job", key) : this;
    }

    @Override
    public int compareTo(ObjectId other) {
        return kind.equals(other.kind) ? key.compareTo(other.key) : kind.compareTo(other.kind);
    }

    @Override
    public String toString() {
        return kind + " " + key;
    }
}
