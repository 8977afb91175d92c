package dev.stowage.controller.accuracy;

import static dev.stowage.testdata.devices.Devices.parse;

import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.api.model.storage.VolumeAttachment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The storage of a {@link RandomWorld}: zonal and in-tree volumes, attach limits, and local volumes that wait for a pod. */
record RandomStorage(Random random, String prefix) {
    static final String EBS_ZONE = "topology.ebs.csi.aws.com/zone";
    private static final String DRIVER = "disk.example.com";

    /** Volumes with the claims that will be bound to them. */
    List<HasMetadata> volumes() {
        List<HasMetadata> objects = new ArrayList<>();
        objects.add(parse(
                StorageClass.class,
                "{metadata: {name: %slocal}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}"
                        .formatted(prefix)));
        for (String zone : List.of("a", "b", "c")) {
            String mode = zone.equals("a") ? "ReadWriteOncePod" : "ReadWriteOnce";
            objects.addAll(bound("disk-" + zone, mode, csi("disk-" + zone) + ", " + only(Pods.ZONE, zone)));
            objects.addAll(bound("any-" + zone, "ReadWriteOnce", csi("any-" + zone)));
            objects.addAll(bound(
                    "old-" + zone,
                    "ReadWriteOnce",
                    "awsElasticBlockStore: {volumeID: vol-%s%s}, %s"
                            .formatted(prefix, zone, only("failure-domain.beta.kubernetes.io/zone", zone))));
        }
        return objects;
    }

    /** A node's CSINode, and perhaps a free local volume and an attachment that no pod uses. */
    List<HasMetadata> of(String node) {
        List<HasMetadata> objects = new ArrayList<>();
        objects.add(parse(
                CSINode.class,
                ("{metadata: {name: %s, annotations: {storage.alpha.kubernetes.io/migrated-plugins: '%s'}}, spec: {drivers: ["
                                + "{name: %s, nodeID: %1$s, allocatable: {count: %d}},"
                                + " {name: ebs.csi.aws.com, nodeID: %1$s, allocatable: {count: 1}}]}}")
                        .formatted(
                                node,
                                random.nextInt(4) > 0 ? "kubernetes.io/aws-ebs" : "",
                                DRIVER,
                                1 + random.nextInt(2))));
        if (random.nextBoolean()) {
            objects.add(volume(
                    node,
                    "ReadWriteOnce",
                    "storageClassName: %slocal, local: {path: /data}, %s"
                            .formatted(prefix, only(Pods.HOSTNAME, node))));
        }
        if (random.nextInt(3) == 0) {
            boolean inTree = random.nextBoolean();
            objects.add(parse(
                    VolumeAttachment.class,
                    "{metadata: {name: %s}, spec: {attacher: %s, nodeName: %1$s, source: {persistentVolumeName: %s}}}"
                            .formatted(
                                    node, inTree ? "ebs.csi.aws.com" : DRIVER, prefix + (inTree ? "old-a" : "any-a"))));
        }
        return objects;
    }

    /** The name of a claim that is bound, or now and then of one that does not exist. */
    String someClaim() {
        List<String> names = List.of(
                "disk-a", "disk-a", "disk-b", "disk-c", "any-a", "any-b", "any-c", "old-a", "old-b", "old-c", "absent");
        return prefix + names.get(random.nextInt(names.size()));
    }

    PersistentVolumeClaim waitingClaim(String name) {
        return claim(name, "ReadWriteOnce", "storageClassName: " + prefix + "local");
    }

    private List<HasMetadata> bound(String name, String mode, String source) {
        return List.of(
                volume(prefix + name, mode, source),
                claim(prefix + name, mode, "storageClassName: '', volumeName: " + prefix + name));
    }

    private static PersistentVolume volume(String name, String mode, String fields) {
        return parse(
                PersistentVolume.class,
                "{metadata: {name: %s}, spec: {capacity: {storage: 1Gi}, accessModes: [%s], %s}}"
                        .formatted(name, mode, fields));
    }

    private static PersistentVolumeClaim claim(String name, String mode, String fields) {
        return parse(
                PersistentVolumeClaim.class,
                "{metadata: {name: %s}, spec: {accessModes: [%s], resources: {requests: {storage: 1Gi}}, %s}}"
                        .formatted(name, mode, fields));
    }

    private String csi(String handle) {
        return "csi: {driver: %s, volumeHandle: %s}".formatted(DRIVER, prefix + handle);
    }

    private static String only(String key, String value) {
        return "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}"
                .formatted(key, value);
    }
}
