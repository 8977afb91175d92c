package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.NodeSelector;
import org.jspecify.annotations.Nullable;

/**
 * A StorageClass.
 *
 * @param provisioner the CSI driver that creates its volumes, or an empty string if they are made by hand
 * @param defaultSince for a default class, its creation timestamp, since the newest default wins; otherwise null
 */
public record StorageClassInfo(
        String name,
        String provisioner,
        boolean waitsForConsumer,
        @Nullable NodeSelector allowedTopologies,
        @Nullable String defaultSince) {}
