package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.Selector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a PersistentVolumeClaim asks for.
 *
 * @param storageClass null for the cluster's default class, and empty for no class
 * @param size in bytes
 */
public record VolumeRequest(
        @Nullable String storageClass,
        List<String> accessModes,
        long size,
        String volumeMode,
        String attributesClass,
        Selector selector) {}
