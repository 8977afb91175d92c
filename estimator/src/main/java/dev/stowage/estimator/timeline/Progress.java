package dev.stowage.estimator.timeline;

import java.time.Duration;

/** How far a run has come. It may go on after the Timeline's last event, until the cluster settles. Immutable. */
public record Progress(Duration now, int eventsPlayed, int events) {}
