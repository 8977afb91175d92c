package dev.stowage.controller.accuracy;

import static dev.stowage.testdata.devices.Devices.parse;

import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** A seeded cluster with every kind of obstacle, and pods with every kind of rule. Its names are its own, so clusters do not meet. */
final class RandomWorld {
    private static final List<String> ZONES = List.of("a", "b", "c");

    private final Random random;
    private final String prefix;
    private final int nodes;
    private final String version;
    private final RandomStorage storage;

    RandomWorld(int seed, String version) {
        this.version = version;
        random = new Random(new SplittableRandom(seed).nextLong());
        prefix = "s" + seed + "-";
        nodes = 3 + random.nextInt(5);
        storage = new RandomStorage(random, prefix);
    }

    /** Nodes with their devices and storage. */
    List<HasMetadata> infrastructure() {
        List<HasMetadata> objects = new ArrayList<>();
        for (int i = 0; i < nodes; i++) {
            String name = prefix + "n" + i;
            if (chance(2)) {
                objects.add(Devices.slice(
                        name,
                        "nodeName: %s, pool: {name: %s, generation: 1, resourceSliceCount: 1}, devices: %s"
                                .formatted(
                                        name,
                                        name,
                                        Devices.devices(
                                                2 + random.nextInt(4),
                                                device -> "attributes: {model: {string: %s}, numa: {int: %d}}"
                                                        .formatted(pick("big", "small"), device % 2)))));
            }
            objects.addAll(storage.of(name));
            objects.add(node(name));
        }
        objects.addAll(storage.volumes());
        return objects;
    }

    /** A pod that fits nowhere, and so stays pending on whichever node it is nominated to. */
    Pod nominee() {
        return Pods.pod(prefix + "nominee")
                .label("app", app())
                .cpu("3")
                .selecting("disk", "tape")
                .apartFrom(app(), Pods.HOSTNAME)
                .build()
                .edit()
                .editMetadata()
                .withOwnerReferences()
                .withUid(null)
                .endMetadata()
                .build();
    }

    String someNode() {
        return prefix + "n" + random.nextInt(nodes);
    }

    private Node node(String name) {
        Nodes node = Nodes.node(name)
                .cpu(pick("4", "8", "16"))
                .has("memory", pick("16Gi", "32Gi"))
                .has("pods", pick("5", "110", "110"))
                .has("ephemeral-storage", "20Gi")
                .has("example.com/fpga", pick("0", "0", "3"))
                .label("disk", pick("ssd", "hdd"))
                .label("rank", pick("1", "5", "9"));
        String zone = pick(ZONES);
        node = chance(10) ? node : node.zone(zone).label(RandomStorage.EBS_ZONE, zone);
        node = chance(4) ? node.tainted(pick("dedicated", "spot")) : node;
        return (chance(10) ? node.cordoned() : node)
                .build()
                .edit()
                .editStatus()
                .withNewNodeInfo()
                .withKubeletVersion(version)
                .endNodeInfo()
                .endStatus()
                .build();
    }

    /** The claims of a pod, if it has any, and then the pod. */
    List<HasMetadata> probe(int number) {
        String name = prefix + "p" + number;
        String app = app();
        boolean hard = !chance(3);
        List<HasMetadata> objects = new ArrayList<>();
        List<String> spec =
                new ArrayList<>(List.of("containers: [" + container("main") + "]", "affinity: {" + affinity() + "}"));
        maybe(
                spec,
                8,
                () -> "initContainers: [{name: init, image: app, %s resources: {requests: {cpu: %s}}}]"
                        .formatted(pick("", "restartPolicy: Always,"), pick("200m", "3")));
        maybe(spec, 6, () -> "nodeSelector: {disk: " + pick("ssd", "hdd", "ssd", "hdd", "tape") + "}");
        maybe(
                spec,
                3,
                () -> "tolerations: ["
                        + pick(
                                "{operator: Exists}",
                                "{key: dedicated, operator: Exists}",
                                "{key: spot, effect: NoSchedule}",
                                "{key: spot, value: other}")
                        + "]");
        maybe(
                spec,
                3,
                () ->
                        "topologySpreadConstraints: [{topologyKey: %s, maxSkew: 1, whenUnsatisfiable: %s, labelSelector: {matchLabels: {app: %s}}, %s}]"
                                .formatted(
                                        topology(),
                                        hard ? "DoNotSchedule" : "ScheduleAnyway",
                                        app,
                                        pick(
                                                "",
                                                "",
                                                hard ? "minDomains: 4" : "",
                                                "nodeTaintsPolicy: Honor",
                                                "nodeAffinityPolicy: Ignore")));
        String mounts = "volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]";
        if (chance(10)) {
            objects.add(storage.waitingClaim(name));
            spec.add(mounts.formatted(name));
        } else {
            maybe(spec, 3, () -> mounts.formatted(storage.someClaim()));
        }
        if (chance(6)) {
            objects.add(claim(name));
            spec.add("resourceClaims: [{name: gpu, resourceClaimName: " + name + "}]");
        }
        objects.add(parse(
                Pod.class,
                "{metadata: {name: %s, labels: {app: %s}}, spec: {%s}}".formatted(name, app, String.join(", ", spec))));
        return objects;
    }

    private String container(String name) {
        return "{name: %s, image: app, ports: [%s], resources: {requests: {cpu: %s, memory: %s, %s}, limits: {%s}}}"
                .formatted(
                        name,
                        chance(5)
                                ? "{containerPort: 80, hostPort: 80, %s}"
                                        .formatted(pick("", "", "protocol: UDP", "hostIP: 127.0.0.1"))
                                : "",
                        pick("100m", "250m", "500m", "1500m", "3", "6"),
                        pick("128Mi", "1Gi", "2Gi", "9Gi"),
                        chance(8) ? "ephemeral-storage: 12Gi" : "",
                        chance(10) ? "example.com/fpga: " + pick("1", "2") : "");
    }

    private String affinity() {
        List<String> parts = new ArrayList<>();
        String required = "{requiredDuringSchedulingIgnoredDuringExecution: ";
        maybe(
                parts,
                4,
                () -> "nodeAffinity: " + required + "{nodeSelectorTerms: ["
                        + pick(
                                "{matchExpressions: [{key: rank, operator: Gt, values: ['4']}]}",
                                "{matchExpressions: [{key: " + Pods.ZONE + ", operator: NotIn, values: [a]}]}",
                                "{matchExpressions: [{key: " + Pods.ZONE
                                        + ", operator: DoesNotExist}]}, {matchExpressions: [{key: rank, operator: Lt, values: ['2']}]}",
                                "{matchFields: [{key: metadata.name, operator: In, values: [" + someNode() + "]}]}")
                        + "]}}");
        if (parts.isEmpty()) {
            maybe(
                    parts,
                    3,
                    () ->
                            "nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}]}");
        }
        maybe(parts, 5, () -> "podAntiAffinity: " + required + term() + "}");
        maybe(parts, 7, () -> "podAffinity: " + required + term() + "}");
        return String.join(", ", parts);
    }

    private String term() {
        return "[{topologyKey: %s, labelSelector: {matchLabels: {app: %s}}, %s}]"
                .formatted(
                        topology(),
                        app(),
                        pick(
                                "",
                                "",
                                "",
                                "namespaceSelector: {}",
                                "namespaces: [kube-system]",
                                "namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [default]}]}"));
    }

    private ResourceClaim claim(String name) {
        String request = Devices.request(
                "gpu",
                "count: " + pick("1", "1", "2", "3")
                        + (chance(2)
                                ? ", " + Devices.selector("device.attributes['" + Devices.DRIVER + "'].model == 'big'")
                                : ""));
        return Devices.claim(
                name,
                "requests: [" + request + "]"
                        + (chance(3) ? ", constraints: [{matchAttribute: " + Devices.DRIVER + "/numa}]" : ""));
    }

    private String app() {
        return "app" + random.nextInt(4);
    }

    private String topology() {
        return pick(Pods.HOSTNAME, Pods.ZONE);
    }

    private void maybe(List<String> fields, int oneIn, Supplier<String> field) {
        if (chance(oneIn)) {
            fields.add(field.get());
        }
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
