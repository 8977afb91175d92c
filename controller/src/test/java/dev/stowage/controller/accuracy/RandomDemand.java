package dev.stowage.controller.accuracy;

import static dev.stowage.testdata.devices.Devices.parse;

import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A seeded node group, and pods that all fit its nodes. With an even seed the group spans three zones, and has an empty member in each. */
final class RandomDemand {
    private final Random random;
    private final List<Node> members = new ArrayList<>();
    private final List<Pod> pods = new ArrayList<>();
    private final GenericKubernetesResource group;

    RandomDemand(int seed, String name) {
        random = new Random(new SplittableRandom(seed).nextLong());
        String cpu = pick("4", "8");
        boolean zonal = seed % 2 == 0;
        if (zonal) {
            Stream.of("a", "b", "c")
                    .forEach(zone -> members.add(Nodes.node(name + "-" + zone)
                            .pool(name)
                            .zone(zone)
                            .cpu(cpu)
                            .build()));
        }
        String template =
                "template: {node: {metadata: {labels: {%s: a}}, status: {allocatable: {cpu: %s, memory: 16Gi}}}, resourceSlices: [{spec: {driver: %s, pool: {name: local}, devices: %s}}]}"
                        .formatted(Pods.ZONE, cpu, Devices.DRIVER, Devices.devices(4, device -> ""));
        group = parse(
                GenericKubernetesResource.class,
                "{apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: %s}, spec: {%s}}"
                        .formatted(name, zonal ? "" : template));
        for (int app = 0, apps = 3 + random.nextInt(3); app < apps; app++) {
            String label = "app" + app;
            String selector = "labelSelector: {matchLabels: {app: " + label + "}}";
            String spread =
                    "topologySpreadConstraints: [{topologyKey: %s, maxSkew: %d, whenUnsatisfiable: DoNotSchedule, "
                            + selector + "}]";
            String rule = pick(
                    "",
                    "",
                    spread.formatted(Pods.HOSTNAME, 2),
                    "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: "
                            + Pods.HOSTNAME + ", " + selector + "}]}}",
                    zonal
                            ? spread.formatted(Pods.ZONE, 1)
                            : "resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]");
            String requests = "cpu: %s, memory: %s"
                    .formatted(pick("250m", "600m", "900m", "1300m", "2200m", "3"), pick("512Mi", "1Gi", "3Gi", "5Gi"));
            for (int replica = 0, replicas = 4 + random.nextInt(rule.startsWith("affinity") ? 3 : 9);
                    replica < replicas;
                    replica++) {
                pods.add(parse(
                        Pod.class,
                        "{metadata: {name: %s-%s-%02d, labels: {app: %2$s}}, spec: {containers: [{name: main, image: app, resources: {requests: {%s}}}], %s}}"
                                .formatted(name, label, replica, requests, rule)));
            }
        }
    }

    GenericKubernetesResource group() {
        return group;
    }

    List<Node> members() {
        return members;
    }

    /** In the order of their names. */
    List<Pod> pods() {
        return pods;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
