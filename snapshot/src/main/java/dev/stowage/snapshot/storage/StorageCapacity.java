package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Selector;

/** A CSIStorageCapacity: the largest volume of a class, in bytes, that can be made for the selected nodes. */
public record StorageCapacity(ObjectKey key, String storageClass, Selector nodes, long largestVolume) {}
