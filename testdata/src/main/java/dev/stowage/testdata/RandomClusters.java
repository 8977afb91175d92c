package dev.stowage.testdata;

import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.apps.DaemonSetBuilder;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** jqwik generators of small clusters that use every kind of placement rule. Each comes from a seed, which is what shrinks. */
public final class RandomClusters {
    private static final List<String> ZONES = List.of("a", "b", "c");
    private static final int APPS = 6;

    private final Random random;
    private final List<HasMetadata> objects = new ArrayList<>();

    private RandomClusters(long seed) {
        random = new Random(seed);
    }

    /**
     * Nodes in two pools, running and pending pods, a declared group, and a group for each pool. Some clusters also have
     * a DaemonSet, a node that is still starting, and pending pods with volumes or with claims for the second pool's devices.
     */
    public static Arbitrary<List<HasMetadata>> clusters() {
        return Arbitraries.longs().withoutEdgeCases().map(RandomClusters::cluster);
    }

    public static List<HasMetadata> cluster(long seed) {
        return new RandomClusters(seed).objects();
    }

    private List<HasMetadata> objects() {
        int nodes = 2 + random.nextInt(5);
        for (int i = 0; i < nodes; i++) {
            Nodes node = member("n" + i, i % 2);
            objects.add((random.nextInt(8) == 0 ? node.cordoned() : node).build());
            if (i % 2 == 1) {
                objects.add(Devices.local("n" + i, 2, device -> ""));
            }
        }
        if (random.nextInt(3) == 0) {
            objects.add(member("starting", random.nextInt(2)).starting().build());
        }
        if (random.nextBoolean()) {
            addDaemonSet(nodes);
        }
        objects.add(Devices.deviceClass("gpu", ""));
        objects.add(Devices.parse(
                StorageClass.class,
                "{metadata: {name: disk}, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}"));
        for (int pool = 0; pool < 2; pool++) {
            GenericKubernetesResource derived = Nodes.node("pool-" + pool).group();
            derived.setAdditionalProperty(
                    "spec", Map.of("pricePerHour", 0.2 * (pool + 1), "maxSize", nodes + random.nextInt(30)));
            objects.add(derived);
        }
        objects.add(Nodes.node("gpu")
                .zone(pick(ZONES))
                .cpu("16")
                .has("memory", "64Gi")
                .has("example.com/gpu", "4")
                .tainted("gpu")
                .group(Map.of("pricePerHour", 2)));
        for (int app = 0; app < APPS; app++) {
            UnaryOperator<Pods> traits = traits("app" + app);
            int running = random.nextInt(4);
            int needs = random.nextInt(10);
            int all = running + random.nextInt(12);
            for (int i = 0; i < all; i++) {
                String name = "app" + app + "-" + i;
                Pods pod = traits.apply(Pods.pod(name));
                objects.add((i < running ? pod.on("n" + random.nextInt(nodes)) : withNeeds(pod, name, needs)).build());
            }
        }
        return objects;
    }

    private Nodes member(String name, int pool) {
        return Nodes.node(name)
                .zone(pick(ZONES))
                .pool("pool-" + pool)
                .cpu(pool == 0 ? "4" : "8")
                .label("disk", pool == 0 ? "ssd" : "hdd");
    }

    private void addDaemonSet(int nodes) {
        UnaryOperator<Pods> traits = pod -> pod.ofDaemonSet().cpu("200m").tolerating("gpu");
        objects.add(new DaemonSetBuilder()
                .withNewMetadata()
                .withName("agent")
                .withUid("agent")
                .endMetadata()
                .withNewSpec()
                .withNewSelector()
                .addToMatchLabels("app", "agent")
                .endSelector()
                .withNewTemplate()
                .withNewMetadata()
                .addToLabels("app", "agent")
                .endMetadata()
                .withSpec(traits.apply(Pods.pod("agent")).build().getSpec())
                .endTemplate()
                .endSpec()
                .build());
        for (int i = 0; i < nodes; i++) {
            objects.add(traits.apply(Pods.pod("agent-" + i)).on("n" + i).build());
        }
    }

    /** Gives the pod a volume that is yet to be made, a volume in a zone, a device, or most often nothing. */
    private Pods withNeeds(Pods pod, String name, int choice) {
        String claim = "accessModes: [ReadWriteOnce], storageClassName: disk, resources: {requests: {storage: 1Gi}}";
        switch (choice) {
            case 0 ->
                objects.add(Devices.parse(
                        PersistentVolumeClaim.class, "{metadata: {name: %s}, spec: {%s}}".formatted(name, claim)));
            case 1 -> {
                objects.add(Devices.parse(PersistentVolumeClaim.class, """
                        {metadata: {name: %s, annotations: {pv.kubernetes.io/bind-completed: 'yes'}},
                         spec: {%s, volumeName: %1$s}, status: {phase: Bound}}""".formatted(name, claim)));
                objects.add(Devices.parse(PersistentVolume.class, """
                        {metadata: {name: %s}, spec: {csi: {driver: disk.example.com, volumeHandle: %1$s},
                         nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}}}""".formatted(name, Pods.ZONE, pick(ZONES))));
            }
            case 2 -> {
                objects.add(Devices.claim(name, "requests: [" + Devices.request("one", "") + "]"));
                return pod.claiming(name);
            }
            default -> {
                return pod;
            }
        }
        return pod.mounting(name);
    }

    private UnaryOperator<Pods> traits(String app) {
        String cpu = pick(List.of("100m", "500m", "900m", "1500m", "2500m", "5"));
        String memory = pick(List.of("256Mi", "2Gi", "7Gi"));
        int priority = pick(List.of(0, 0, 0, 100));
        UnaryOperator<Pods> first = rule(app);
        UnaryOperator<Pods> second = rule(app);
        return pod -> second.apply(first.apply(pod.cpu(cpu).memory(memory).priority(priority)));
    }

    private UnaryOperator<Pods> rule(String app) {
        String other = "app" + random.nextInt(APPS);
        String key = pick(List.of(Pods.HOSTNAME, Pods.HOSTNAME, Pods.ZONE));
        int small = 1 + random.nextInt(2);
        return switch (random.nextInt(14)) {
            case 0 -> pod -> pod.apartFrom(app, key);
            case 1 -> pod -> pod.apartFrom(other, key);
            case 2 -> pod -> pod.near(other, key);
            case 3 -> pod -> pod.spreadOver(Pods.ZONE, small);
            case 4 -> pod -> pod.spreadOver(Pods.HOSTNAME, small);
            case 5 -> pod -> pod.hostPort(8000 + small);
            case 6 -> pod -> pod.selecting("disk", "ssd");
            case 7 -> pod -> pod.tolerating("gpu").requests("example.com/gpu", Integer.toString(small));
            case 8 -> pod -> pod.tolerating("gpu");
            default -> pod -> pod;
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
