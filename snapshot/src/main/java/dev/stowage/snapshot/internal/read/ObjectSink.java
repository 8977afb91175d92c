package dev.stowage.snapshot.internal.read;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** Receives what {@link DumpReader} reads. It may be called from several threads at once, in any order. */
@FunctionalInterface
public interface ObjectSink {
    /**
     * Takes one object, whose metadata is never null. The reader adds the file, line and object to an {@code
     * InputException} thrown here.
     */
    void accept(HasMetadata object, Origin origin);
}
