package dev.stowage.estimator.timeline;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.snapshot.input.Cluster;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes a small cluster and its Timeline in YAML's flow style, and plays them. */
final class Story {
    private final List<String> objects = new ArrayList<>();
    private final List<String> events = new ArrayList<>();
    final List<TraceEntry> trace = new ArrayList<>();

    static Story of(String... objects) {
        Story story = new Story();
        story.objects.addAll(List.of(objects));
        return story;
    }

    Story apply(String at, String... applied) {
        return event("{at: " + at + ", apply: [" + String.join(", ", applied) + "]}");
    }

    Story delete(String at, String kind, String name) {
        return event("{at: " + at + ", delete: [{kind: " + kind + ", name: " + name + "}]}");
    }

    Story event(String event) {
        events.add(event);
        return this;
    }

    Cluster cluster() {
        String timeline = "{apiVersion: stowage.dev/v1, kind: Timeline, metadata: {name: story}, spec: {events: ["
                + String.join(", ", events) + "]}}";
        String text = "---\n" + timeline
                + objects.stream().map(object -> "\n---\n" + object).collect(Collectors.joining());
        return Cluster.loader()
                .read(List.of(Path.of("-")), new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    Simulation play() {
        return play(new ClusterSimulator());
    }

    Simulation play(ClusterSimulator simulator) {
        trace.clear();
        return simulator.withTrace(trace::add).simulate(cluster());
    }

    /** Such as {@code default/web-1 1m}. */
    List<String> traced(TraceEntry.Kind kind) {
        return trace.stream()
                .filter(entry -> entry.kind() == kind)
                .map(entry -> entry.subject().replace("default/", "") + " " + Durations.format(entry.at()))
                .toList();
    }

    /** Such as {@code web-1 n1 1m}, or {@code web-1 WAITING}. */
    static List<String> fates(Simulation simulation) {
        return simulation
                .pods()
                .map(pod -> pod.pod().name() + " "
                        + pod.node()
                                .map(node -> node + " " + Durations.format(pod.pendingUntil()))
                                .orElse(pod.outcome().name()))
                .toJavaList();
    }

    static String node(String name, int cpu) {
        return node(name, cpu, "", "");
    }

    static String node(String name, int cpu, String labels, String spec) {
        return "{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %s, %s}}, spec: {%s}, status: {allocatable: {cpu: %d, memory: 64Gi, pods: 110}, conditions: [{type: Ready, status: 'True'}]}}"
                .formatted(name, name, labels, spec, cpu);
    }

    /** Of nodes with four cores. */
    static String group(String name, String spec) {
        return "{apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: %s}, spec: {template: {node: {status: {allocatable: {cpu: 4, memory: 64Gi, pods: 110}}}}, %s}}"
                .formatted(name, spec);
    }

    static String pod(String name, int cpu) {
        return pod(name, cpu, "", "");
    }

    static String pod(String name, int cpu, String metadata, String spec) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: %s, %s}, spec: %s}"
                .formatted(name, metadata, podSpec(cpu, spec));
    }

    static String runFor(String time) {
        return "annotations: {stowage.dev/run-time: " + time + "}";
    }

    static String deployment(String name, int replicas, int cpu) {
        return workload("Deployment", name, "replicas: " + replicas, cpu, "", "");
    }

    static String daemonSet(String name, int cpu) {
        return workload("DaemonSet", name, "", cpu, "", "");
    }

    static String workload(String kind, String name, String spec, int cpu, String podMetadata, String podSpec) {
        return "{apiVersion: %s/v1, kind: %s, metadata: {name: %s}, spec: {selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %s}, %s}, spec: %s}, %s}}"
                .formatted(
                        kind.equals("Job") ? "batch" : "apps",
                        kind,
                        name,
                        name,
                        name,
                        podMetadata,
                        podSpec(cpu, podSpec),
                        spec);
    }

    static String budget(String app, String spec) {
        return "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s}, spec: {selector: {matchLabels: {app: %s}}, %s}}"
                .formatted(app, app, spec);
    }

    private static String podSpec(int cpu, String more) {
        return "{containers: [{name: main, image: app, resources: {requests: {cpu: %d}}}], %s}".formatted(cpu, more);
    }
}
