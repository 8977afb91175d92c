package dev.stowage.snapshot.input;

import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Selector;

/** A Service that selects pods. The scheduler spreads such pods by default. */
public record ServiceInfo(ObjectKey key, Selector selector) {}
