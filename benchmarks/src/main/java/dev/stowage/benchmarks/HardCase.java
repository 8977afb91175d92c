package dev.stowage.benchmarks;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** Inputs that could fall off the fast path. Each has 1,000 nearly full nodes in three zones. */
public enum HardCase {
    /** 10,000 pods, no two of one size. */
    ALL_DIFFERENT,
    /** A StatefulSet of 5,000 replicas, each with its own volume, on nodes with an attach limit. */
    STATEFUL_SET,
    /** 5,000 pods in 50 Deployments that each must be in the zone of another pod. */
    ZONE_AFFINITY,
    /** 2,000 pods in 50 Deployments, and 100 node groups. */
    MANY_GROUPS,
    /** 2,000 pods that claim halves, quarters or the whole of partitionable GPUs. */
    PARTITIONS;

    private static final String ZONE = "topology.kubernetes.io/zone";
    private static final int APPS = 50;

    String yaml() {
        Documents out = new Documents(new StringBuilder(), new Random(1));
        for (int i = 0; i < 1000; i++) {
            out.add(
                    "{apiVersion: v1, kind: Node, metadata: {name: n%d, uid: u, labels: {%s: z%d, pool: old}}, status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}}",
                    i, ZONE, i % 3);
            out.add(
                    "{apiVersion: v1, kind: Pod, metadata: {name: r%d, uid: u, labels: {app: base%d}}, spec: {nodeName: n%d, containers: [{name: c, resources: {requests: {cpu: 15950m}}}]}}",
                    i, i % 300, i);
        }
        switch (this) {
            case ALL_DIFFERENT -> allDifferent(out);
            case STATEFUL_SET -> statefulSet(out);
            case ZONE_AFFINITY -> zoneAffinity(out);
            case MANY_GROUPS -> manyGroups(out);
            case PARTITIONS -> partitions(out);
        }
        return out.text().toString();
    }

    private static void allDifferent(Documents out) {
        out.group("general", 16, "");
        for (int i = 0; i < 10_000; i++) {
            out.add(
                    "{apiVersion: v1, kind: Pod, metadata: {name: p%d, uid: u}, spec: {containers: [{name: c, resources: {requests: {cpu: %dm, memory: %dMi}}}]}}",
                    i, 100 + out.random().nextInt(4000), 100 + i);
        }
    }

    private static void statefulSet(Documents out) {
        out.group("general", 16, "csiNode: {spec: {drivers: [{name: disk.example.com, allocatable: {count: 25}}]}}");
        out.add(
                "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}");
        out.add(
                "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 5000, template: {spec: {containers: [{name: c, resources: {requests: {cpu: 250m}}}]}},"
                        + " volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: disk, resources: {requests: {storage: 1Gi}}}}]}}");
    }

    private static void zoneAffinity(Documents out) {
        out.add("{apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: old}, spec: {members: {pool: old}}}");
        for (int app = 0; app < APPS; app++) {
            out.deployment(
                    app,
                    100,
                    "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " + ZONE
                            + ", labelSelector: {matchLabels: {app: base" + app + "}}}]}}");
        }
    }

    private static void manyGroups(Documents out) {
        IntStream.range(0, 100).forEach(i -> out.group("g" + i, 4 + i, ""));
        IntStream.range(0, APPS).forEach(app -> out.deployment(app, 40, ""));
    }

    private static void partitions(Documents out) {
        List<String> counters = new ArrayList<>();
        List<String> devices = new ArrayList<>();
        for (int gpu = 0; gpu < 4; gpu++) {
            counters.add("{name: gpu-" + gpu + ", counters: {slices: {value: 4}}}");
            for (int size : new int[] {4, 2, 2, 1, 1, 1, 1}) {
                devices.add("{name: d" + devices.size() + ", attributes: {size: {int: " + size
                        + "}}, consumesCounters: [{counterSet: gpu-" + gpu + ", counters: {slices: {value: " + size
                        + "}}}]}");
            }
        }
        String slice = "{spec: {driver: gpu.example.com, pool: {name: local}, ";
        out.group(
                "gpu",
                64,
                "resourceSlices: [" + slice + "sharedCounters: " + counters + "}}, " + slice + "devices: " + devices
                        + "}}]");
        out.add("{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}");
        for (int size : new int[] {1, 2, 4}) {
            out.add(
                    "{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: size%d}, spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu,"
                            + " selectors: [{cel: {expression: 'device.attributes[\"gpu.example.com\"].size == %d'}}]}}]}}}}",
                    size, size);
        }
        IntStream.range(0, 20)
                .forEach(app -> out.deployment(
                        app,
                        100,
                        "resourceClaims: [{name: gpu, resourceClaimTemplateName: size" + (1 << (app % 3)) + "}]"));
    }

    private record Documents(StringBuilder text, Random random) {
        @FormatMethod
        void add(String format, Object... arguments) {
            text.append("---\n")
                    .append(String.format(Locale.ROOT, format, arguments))
                    .append('\n');
        }

        void group(String name, int cores, String more) {
            add(
                    "{apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: %s}, spec: {template: {node: {metadata: {labels: {%s: z0}}, status: {allocatable: {cpu: %d, memory: %dGi, pods: 110}}}, %s}}}",
                    name, ZONE, cores, 4 * cores, more);
        }

        void deployment(int app, int replicas, String more) {
            add(
                    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: app%d}, spec: {replicas: %d, template: {spec: {containers: [{name: c, resources: {requests: {cpu: %dm, memory: %dMi}}}], %s}}}}",
                    app, replicas, 100 + random.nextInt(3000), 100 + random.nextInt(8000), more);
        }
    }
}
