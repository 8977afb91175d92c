package dev.stowage.snapshot.storage;

import java.util.List;
import java.util.OptionalInt;

/** A CSI driver on one node: how many volumes it can attach there, and the labels that make up its topology. */
public record NodeCsiDriver(OptionalInt attachLimit, List<String> topologyKeys) {}
