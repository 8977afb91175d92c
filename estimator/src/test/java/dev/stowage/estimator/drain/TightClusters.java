package dev.stowage.estimator.drain;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;

import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Small clusters in which the pods of n0 and n1 barely fit the other nodes, or barely fail to. They have zonal volumes,
 * device claims, a DaemonSet, rules between pods and a node that is still starting.
 */
final class TightClusters {
    private final Random random;
    private final List<HasMetadata> objects = new ArrayList<>();

    private TightClusters(long seed) {
        random = new Random(seed);
    }

    static List<HasMetadata> cluster(long seed) {
        return new TightClusters(seed).objects();
    }

    private List<HasMetadata> objects() {
        objects.add(Devices.deviceClass("gpu", ""));
        objects.add(Devices.parse(DaemonSet.class, """
                {metadata: {name: agent, uid: agent}, spec: {template: {spec: {containers: [{name: main}]}}}}"""));
        int pods = 4 + random.nextInt(2);
        for (int i = 0; i < 2; i++) {
            add(node("n" + i).zone("a").cpu("0"), pods);
        }
        int others = 2 + random.nextInt(2);
        for (int i = 0; i < others; i++) {
            Nodes node = node("stay" + i).zone(i == 1 ? "b" : "a");
            add(
                    node.cpu(Integer.toString(3 * pods / others + random.nextInt(3)))
                            .has("memory", (3 * pods / others + random.nextInt(3)) + "Gi"),
                    random.nextInt(3));
        }
        add(node("starting").zone("a").tainted("node.kubernetes.io/not-ready"), 2)
                .getStatus()
                .getConditions()
                .get(0)
                .setStatus("False");
        boolean onOneNode = random.nextBoolean();
        for (int i = 0; i < pods; i++) {
            addPod("app" + random.nextInt(3) + "-" + i, i, onOneNode ? "n0" : "n" + i % 2);
        }
        return objects;
    }

    private Node add(Nodes builder, int devices) {
        Node node = builder.pool("pool").build();
        String name = node.getMetadata().getName();
        Pod daemon = pod("agent-" + objects.size()).on(name).build();
        daemon.getMetadata().getOwnerReferences().get(0).setKind("DaemonSet");
        objects.addAll(List.of(node, daemon, Devices.local(name, devices, i -> "")));
        return node;
    }

    private void addPod(String name, int number, String node) {
        Pods pod =
                pod(name).on(node).cpu(Integer.toString(1 + random.nextInt(4))).memory((1 + random.nextInt(4)) + "Gi");
        String other = "app" + random.nextInt(3);
        switch (random.nextInt(14)) {
            case 0 -> pod.apartFrom(other, Pods.HOSTNAME);
            case 1 -> pod.near(other, Pods.HOSTNAME);
            case 2 -> pod.spreadOver(Pods.ZONE, 1);
            case 3 -> pod.hostPort(80);
            case 4, 5 -> addVolume(pod, name);
            case 6, 7 -> addClaim(pod, name, number, node);
            default -> {}
        }
        objects.add(pod.build());
    }

    private void addVolume(Pods pod, String name) {
        pod.mounting(name);
        objects.add(Devices.parse(PersistentVolumeClaim.class, """
                {metadata: {name: %s, uid: %<s, annotations: {pv.kubernetes.io/bind-completed: 'yes'}},
                 spec: {volumeName: %<s}, status: {phase: Bound}}""".formatted(name)));
        objects.add(Devices.parse(PersistentVolume.class, """
                {metadata: {name: %s, uid: %<s}, spec: {nodeAffinity: {required: {nodeSelectorTerms: [
                  {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]}}}}""".formatted(name)));
    }

    private void addClaim(Pods pod, String name, int device, String node) {
        pod.spec(spec -> spec.addNewResourceClaim("gpu", name, null));
        objects.add(Devices.parse(
                ResourceClaim.class, """
                {metadata: {name: %s, uid: %<s}, spec: {devices: {requests: [%s]}}, status: {
                  reservedFor: [{resource: pods, name: %1$s, uid: %1$s}],
                  allocation: {devices: {results: [{request: gpu, driver: %s, device: gpu-%d, pool: %s}]},
                    nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [%<s]}]}]}}}}
                """.formatted(name, Devices.request("gpu", ""), Devices.DRIVER, device, node)));
    }
}
