package dev.stowage.snapshot.model;

/** The controller of an object, which is in the same namespace. */
public record Owner(String kind, String name) {}
