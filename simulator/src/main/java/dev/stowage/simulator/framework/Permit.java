package dev.stowage.simulator.framework;

import java.time.Duration;

/** What a {@link PermitPlugin} decides. */
public sealed interface Permit {
    Permit ALLOW = new Allow();

    /** The pod may be bound. */
    record Allow() implements Permit {}

    /** The pod loses its node, and waits for the plugin's events. */
    record Reject(String reason) implements Permit {}

    /** The pod keeps its node until the plugin decides through {@link WaitingPods}. At the timeout it is rejected. */
    record Wait(Duration timeout) implements Permit {}
}
