package dev.stowage.controller.accuracy;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A workload on nodes and in a namespace of its own, and a random change to its image, size, replicas, strategy or quota. */
record RandomChange(String namespace, String kind, String before, String after) {
    static RandomChange of(String namespace, Random random) {
        String kind = List.of("Deployment", "Deployment", "Deployment", "StatefulSet", "StatefulSet", "DaemonSet")
                .get(random.nextInt(6));
        boolean isDaemon = kind.equals("DaemonSet");
        int replicas = isDaemon ? 3 : 1 + random.nextInt(5);
        int cpu = 1 + random.nextInt(2);
        // With one node, it makes no difference which of two equal nodes the scheduler would choose.
        int nodeCpu = (isDaemon ? cpu : replicas * cpu) + pick(random, 0, 0, 1, 2, 8);
        String nodes = IntStream.range(0, isDaemon ? replicas : 1)
                .mapToObj(i -> node(namespace, i, nodeCpu))
                .collect(Collectors.joining());
        String policy = kind.equals("StatefulSet") ? "podManagementPolicy: Parallel, " : "";
        String before = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s}}\n".formatted(namespace)
                + nodes
                + workload(namespace, kind, replicas, policy, "v1", cpu);

        String quota = random.nextInt(4) > 0
                ? ""
                : "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: %s}, spec: {hard: {%s}}}\n"
                        .formatted(
                                namespace,
                                random.nextBoolean()
                                        ? "pods: " + (replicas + random.nextInt(2))
                                        : "requests.cpu: " + (replicas * cpu + random.nextInt(3)));
        int newReplicas = random.nextInt(3) == 0 ? 1 + random.nextInt(6) : replicas;
        String after = workload(
                namespace,
                kind,
                newReplicas,
                policy + strategy(kind, random),
                pick(random, "v1", "v2", "v2", "v2"),
                pick(random, cpu, cpu, cpu, 1, 3));
        return new RandomChange(namespace, kind, before, quota + after);
    }

    private static String strategy(String kind, Random random) {
        String limits = pick(
                random,
                "maxSurge: 1, maxUnavailable: 0",
                "maxSurge: 0, maxUnavailable: 1",
                "maxSurge: 50%, maxUnavailable: 0",
                "maxSurge: 0, maxUnavailable: 50%");
        return switch (kind) {
            case "Deployment" ->
                pick(
                        random,
                        "",
                        "",
                        "strategy: {rollingUpdate: {" + limits + "}}",
                        "strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 1}}",
                        "strategy: {type: Recreate, rollingUpdate: null}",
                        "paused: true");
            case "StatefulSet" ->
                pick(
                        random,
                        "",
                        "",
                        "updateStrategy: {rollingUpdate: {partition: " + random.nextInt(4) + "}}",
                        "updateStrategy: {type: OnDelete, rollingUpdate: null}");
            default ->
                pick(
                        random,
                        "",
                        "updateStrategy: {rollingUpdate: {" + limits + "}}",
                        "updateStrategy: {rollingUpdate: {" + limits + "}}",
                        "updateStrategy: {type: OnDelete}");
        };
    }

    private static String node(String namespace, int number, int cpu) {
        return """
                ---
                {apiVersion: v1, kind: Node, metadata: {name: %s-%d, labels: {case: %s}},
                 status: {allocatable: {cpu: %d, memory: 64Gi, pods: 110}, capacity: {cpu: %d, memory: 64Gi, pods: 110}, conditions: [{type: Ready, status: 'True'}]}}
                """.formatted(namespace, number, namespace, cpu, cpu);
    }

    private static String workload(String namespace, String kind, int replicas, String spec, String image, int cpu) {
        return """
                ---
                {apiVersion: apps/v1, kind: %s, metadata: {name: app, namespace: %s}, spec: {selector: {matchLabels: {app: app}},
                 template: {metadata: {labels: {app: app}}, spec: {nodeSelector: {case: %s}, containers: [{name: main, image: 'example.com/app:%s', resources: {requests: {cpu: %d}}}]}},
                 %s %s}}
                """.formatted(
                        kind,
                        namespace,
                        namespace,
                        image,
                        cpu,
                        kind.equals("DaemonSet") ? "" : "replicas: " + replicas + ",",
                        spec);
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
