package dev.stowage.snapshot.internal.kinds;

import dev.stowage.snapshot.model.ObjectKey;

/** The kind and name of an object. */
public record ObjectId(String kind, ObjectKey key) implements Comparable<ObjectId> {
    public String name() {
        return key.name();
    }

    /** The name by which pods know this workload: a CronJob stands for one run, which is a Job of the same name. */
    public ObjectId asController() {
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
