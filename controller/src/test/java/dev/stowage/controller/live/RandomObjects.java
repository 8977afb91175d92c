package dev.stowage.controller.live;

import static dev.stowage.testdata.devices.Devices.parse;

import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.CSIStorageCapacity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.api.model.storage.VolumeAttachment;
import java.util.Objects;
import java.util.Random;

/** Random objects of every kind, with so few names that they keep replacing and referring to each other. */
final class RandomObjects {
    private final Random random;
    private int version;

    RandomObjects(Random random) {
        this.random = random;
    }

    HasMetadata next() {
        HasMetadata object = switch (random.nextInt(12)) {
            case 0, 1, 2, 3 -> pod();
            case 4, 5 -> node();
            case 6, 7 -> claim();
            case 8 -> devices();
            case 9 -> storage();
            default -> catalogue();
        };
        object.getMetadata().setUid("uid");
        object.getMetadata().setResourceVersion(Integer.toString(++version));
        return object;
    }

    private Node node() {
        Nodes node =
                Nodes.node(name("n")).pool(pick("a", "b")).zone(pick("x", "y")).cpu(pick("2", "4"));
        return (switch (random.nextInt(6)) {
                    case 0 -> node.cordoned();
                    case 1 -> node.starting();
                    default -> node;
                })
                .build();
    }

    private Pod pod() {
        Pods traits = Pods.pod(name("web-")).cpu(pick("500m", "1500m")).label("tier", pick("front", "back"));
        Pod pod = (switch (random.nextInt(8)) {
                    case 0 -> traits.nominatedTo(name("n"));
                    case 1 -> traits.spec(spec -> spec.addNewSchedulingGate("wait"));
                    case 2 -> traits.apartFrom("web", Pods.HOSTNAME);
                    case 3 -> traits.spreadOver(Pods.ZONE, 1).mounting(name("data"));
                    default -> traits.on(name("n"));
                })
                .build();
        pod.setStatus(Objects.requireNonNullElseGet(pod.getStatus(), io.fabric8.kubernetes.api.model.PodStatus::new));
        switch (random.nextInt(10)) {
            case 0 -> pod.getStatus().setPhase("Succeeded");
            case 1 -> pod.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
            case 2, 3 -> pod.getMetadata().getOwnerReferences().get(0).setKind("DaemonSet");
            default -> {}
        }
        return switch (random.nextInt(3)) {
            case 0 ->
                pod.edit()
                        .editSpec()
                        .addNewResourceClaim("gpu", name("claim"), null)
                        .endSpec()
                        .build();
            case 1 ->
                pod.edit()
                        .editSpec()
                        .addNewResourceClaim("gpu", null, "one")
                        .endSpec()
                        .editStatus()
                        .addNewResourceClaimStatus("gpu", name("claim"))
                        .endStatus()
                        .build();
            default -> pod;
        };
    }

    private ResourceClaim claim() {
        String node = name("n");
        return parse(
                ResourceClaim.class,
                "{metadata: {name: %s, ownerReferences: [%s]}, spec: {devices: {requests: [%s]}}, status: {%s}}"
                        .formatted(
                                name("claim"),
                                pick("", "{kind: Pod, controller: true, name: " + name("web-") + "}"),
                                Devices.request("gpu", ""),
                                pick(
                                        "",
                                        "reservedFor: [{resource: pods, name: %s}], allocation: {devices: {results: [{request: gpu, driver: %s, pool: %s, device: gpu-0}]}}"
                                                .formatted(name("web-"), Devices.DRIVER, node))));
    }

    private HasMetadata devices() {
        return random.nextInt(3) == 0
                ? Devices.deviceClass("gpu", pick("", "extendedResourceName: example.com/gpu"))
                : Devices.slice(
                        name("slice"),
                        "%s, pool: {name: %s, resourceSliceCount: 1}, devices: %s"
                                .formatted(
                                        pick("allNodes: true", "nodeName: " + name("n"), "nodeName: " + name("n")),
                                        name("n"),
                                        Devices.devices(1 + random.nextInt(2), i -> "")));
    }

    private HasMetadata storage() {
        String size = pick("1Gi", "2Gi");
        return switch (random.nextInt(7)) {
            case 0 ->
                object(
                        PersistentVolumeClaim.class,
                        name("data"),
                        "spec: {storageClassName: fast, resources: {requests: {storage: %s}}}",
                        size);
            case 1 ->
                object(
                        PersistentVolume.class,
                        name("disk"),
                        "spec: {storageClassName: fast, capacity: {storage: %s}}, status: {phase: Available}",
                        size);
            case 2 ->
                object(
                        StorageClass.class,
                        "fast",
                        "provisioner: csi, volumeBindingMode: %s",
                        pick("Immediate", "WaitForFirstConsumer"));
            case 3 -> object(CSIDriver.class, "csi", "spec: {storageCapacity: %s}", random.nextBoolean());
            case 4 ->
                object(
                        CSIStorageCapacity.class,
                        name("room"),
                        "storageClassName: fast, nodeTopology: {}, capacity: %s",
                        size);
            case 5 ->
                object(
                        VolumeAttachment.class,
                        name("link"),
                        "spec: {attacher: csi, nodeName: %s, source: {persistentVolumeName: %s}}",
                        name("n"),
                        name("disk"));
            default ->
                object(
                        CSINode.class,
                        name("n"),
                        "spec: {drivers: [{name: csi, allocatable: {count: %d}}]}",
                        random.nextInt(3));
        };
    }

    private HasMetadata catalogue() {
        String workload =
                "spec: {%s selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, resources: {requests: {memory: %s}}}]}}}";
        return switch (random.nextInt(9)) {
            case 0 ->
                parse(Namespace.class, "{metadata: {name: default, labels: {team: %s}}}".formatted(pick("a", "b")));
            case 1 -> object(DaemonSet.class, name("agent"), workload, "", pick("1Mi", "2Mi"));
            case 2 -> object(Deployment.class, "web", workload, "replicas: " + random.nextInt(3) + ",", "1Mi");
            case 3 ->
                object(
                        PodDisruptionBudget.class,
                        name("budget"),
                        "spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}, status: {%s}",
                        pick("", "disruptionsAllowed: 2"));
            case 4 -> object(Service.class, name("web"), "spec: {selector: {tier: %s}}", pick("front", "back"));
            case 5 ->
                object(
                        LimitRange.class,
                        "limits",
                        "spec: {limits: [{type: Container, defaultRequest: {cpu: %s}}]}",
                        pick("10m", "20m"));
            case 6 -> object(PriorityClass.class, name("class"), "globalDefault: true, value: %d", random.nextInt(3));
            case 7 -> object(RuntimeClass.class, "sandbox", "overhead: {podFixed: {cpu: %s}}", pick("10m", "20m"));
            default ->
                object(
                        ResourceClaimTemplate.class,
                        "one",
                        "spec: {spec: {devices: {requests: [%s]}}}",
                        Devices.request("gpu", ""));
        };
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static <T> T object(Class<T> type, String name, String fields, Object... values) {
        return parse(type, "{metadata: {name: " + name + "}, " + fields.formatted(values) + "}");
    }

    private String name(String prefix) {
        return prefix + random.nextInt(prefix.equals("web-") ? 5 : 3);
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
