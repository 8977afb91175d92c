package dev.stowage.controller.autoscaler;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;

/** One autoscaler's metrics. Safe for several threads. */
final class Metrics {
    final PrometheusRegistry registry = new PrometheusRegistry();

    final Gauge leader = gauge("leader", "1 while this process holds the Lease and acts.");
    final Gauge pendingPods = gauge("pending_pods", "Pods that want a node.");
    final Gauge unplacedPods = gauge("unplaced_pods", "Pending pods for which no node is planned.");
    final Gauge plannedNodes = gauge("planned_nodes", "New nodes in the last plan.", "group");
    final Gauge unneededNodes = gauge("unneeded_nodes", "Nodes that could go together at the last review.");
    final Gauge backedOff = gauge("group_backed_off", "1 while a group may not grow because it has failed.", "group");
    final Counter plans = counter("plans_total", "Loops that made a plan.");
    final Counter nodesAdded = counter("nodes_added_total", "Nodes that the provider was asked for.", "group");
    final Counter nodesRemoved = counter("nodes_removed_total", "Nodes that the provider has removed.", "group");
    final Counter failures =
            counter("group_failures_total", "Nodes that were refused, or did not start in time.", "group");
    final Counter evictions = counter("evictions_total", "Pods that were evicted.");
    final Counter errors = counter("loop_errors_total", "Loops that failed.");
    final Histogram loopSeconds = Histogram.builder()
            .name("stowage_loop_duration_seconds")
            .help("How long a loop takes.")
            .classicOnly()
            .withoutExemplars()
            .register(registry);

    private Gauge gauge(String name, String help, String... labels) {
        return Gauge.builder()
                .name("stowage_" + name)
                .help(help)
                .labelNames(labels)
                .withoutExemplars()
                .register(registry);
    }

    private Counter counter(String name, String help, String... labels) {
        return Counter.builder()
                .name("stowage_" + name)
                .help(help)
                .labelNames(labels)
                .withoutExemplars()
                .register(registry);
    }
}
