package dev.stowage.controller.live;

import dev.stowage.testdata.devices.Devices;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A dump with CPU to spare, few devices and a starting node, and manifests that change it, in YAML's flow style. */
final class RandomManifests {
    private static final List<String> NODES = List.of("n1", "n2", "n3");

    private final Random random;

    RandomManifests(Random random) {
        this.random = random;
    }

    List<String> dump() {
        List<String> objects = new ArrayList<>();
        NODES.forEach(name -> objects.add(node(name, "uid: " + name, "")));
        if (random.nextBoolean()) {
            objects.add(node(
                    "starting", "uid: starting", "taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]"));
        }
        objects.add(storageClass("disk", "uid: disk"));
        objects.add("{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu, uid: gpu}, spec: {}}");
        objects.add(
                "{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: gpu, uid: gpu}, spec: {spec: {devices: {requests: [%s]}}}}"
                        .formatted(Devices.request("gpu", "")));
        objects.add(
                "{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: n1, uid: n1}, spec: {driver: %s, nodeName: n1, pool: {name: n1, resourceSliceCount: 1}, devices: %s}}"
                        .formatted(Devices.DRIVER, Devices.devices(1 + random.nextInt(3), i -> "")));
        objects.add(workload("DaemonSet", "logs", "uid: logs", "", "v1", 1));
        NODES.forEach(node -> objects.add(pod("logs", "logs-x" + node, "DaemonSet", "logs", node, "")));
        String sidecar = pick("", ", {name: proxy, image: proxy, resources: {requests: {cpu: 2}}}");
        int replicas = 1 + random.nextInt(5);
        objects.add(workload("Deployment", "web", "uid: web", "replicas: " + replicas, "v1", 1));
        IntStream.range(0, replicas)
                .forEach(i -> objects.add(
                        pod("web", "web-abc-x" + i, "ReplicaSet", "web-abc", pick("n1", "n2", "n3"), sidecar)));
        objects.add(workload("StatefulSet", "db", "uid: db", "replicas: 3", "v1", 1));
        IntStream.range(0, 3)
                .forEach(i -> objects.add(pod("db", "db-" + i, "StatefulSet", "db", pick("n1", "n2", "n3"), "")));
        return objects;
    }

    List<String> manifests() {
        List<String> all = new ArrayList<>(List.of(
                changed(
                        "Deployment",
                        "web",
                        pick(
                                "",
                                "strategy: {type: Recreate}",
                                "paused: true",
                                "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 2}}")),
                changed(
                        "StatefulSet",
                        "db",
                        pick(
                                "",
                                "updateStrategy: {type: OnDelete}",
                                "updateStrategy: {rollingUpdate: {partition: 2}}")),
                changed(
                        "DaemonSet",
                        "logs",
                        pick("", "updateStrategy: {type: OnDelete}", "updateStrategy: {rollingUpdate: {maxSurge: 2}}")),
                changed("Deployment", "api", ""),
                changed(
                        "StatefulSet",
                        "queue",
                        "podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]"
                                .formatted(pick("disk", "fast"))),
                storageClass("fast", ""),
                changed("Deployment", "train", "")
                        .replace(
                                "spec: {containers",
                                "spec: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}], containers"),
                workload("Job", "batch", "", "parallelism: " + random.nextInt(4), "v1", 1),
                node(pick("n4", "n5"), "", pick("", "taints: [{key: gpu, effect: NoSchedule}]")),
                "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {kind: Deployment, name: web}, minReplicas: 3, maxReplicas: 4}}",
                "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 7, globalDefault: true}",
                "{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: Container, defaultRequest: {memory: 1Gi}}]}}",
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {pods: "
                        + (8 + random.nextInt(12)) + "}}}"));
        all.removeIf(unused -> random.nextBoolean());
        return all;
    }

    private String changed(String kind, String name, String strategy) {
        return workload(
                kind,
                name,
                "",
                pick("", "replicas: " + random.nextInt(7) + ", ") + strategy,
                pick("v1", "v2"),
                1 + random.nextInt(4) / 3);
    }

    private static String workload(String kind, String name, String metadata, String spec, String image, int cpu) {
        return "{apiVersion: %s/v1, kind: %s, metadata: {name: %s, %s}, spec: {selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %s}}, spec: {containers: [{name: main, image: %s, resources: {requests: {cpu: %d}}}]}}, %s}}"
                .formatted(kind.equals("Job") ? "batch" : "apps", kind, name, metadata, name, name, image, cpu, spec);
    }

    private String pod(String app, String name, String ownerKind, String owner, String node, String sidecar) {
        boolean ready = !app.equals("web") || random.nextInt(4) > 0;
        return ("{apiVersion: v1, kind: Pod, metadata: {name: %s, uid: u, creationTimestamp: '2025-01-0%dT00:00:00Z', labels: {app: %s, %s: abc}, annotations: {controller.kubernetes.io/pod-deletion-cost: '%d'}, ownerReferences: [{kind: %s, name: %s, controller: true}]},"
                        + " spec: {nodeName: %s, containers: [{name: main, image: v1, resources: {requests: {cpu: 1}}}%s]}, status: {phase: Running, conditions: [{type: Ready, status: '%s'}]}}")
                .formatted(
                        name,
                        1 + random.nextInt(9),
                        app,
                        app.equals("web") ? "pod-template-hash" : "controller-revision-hash",
                        random.nextInt(3) - 1,
                        ownerKind,
                        owner,
                        node,
                        sidecar,
                        ready ? "True" : "False");
    }

    private static String node(String name, String metadata, String spec) {
        return "{apiVersion: v1, kind: Node, metadata: {name: %s, %s}, spec: {%s}, status: {allocatable: {cpu: 64, memory: 256Gi, pods: 110}}}"
                .formatted(name, metadata, spec);
    }

    private static String storageClass(String name, String metadata) {
        return "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s, %s}, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}"
                .formatted(name, metadata);
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
