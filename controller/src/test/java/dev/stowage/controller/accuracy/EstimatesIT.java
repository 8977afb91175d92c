package dev.stowage.controller.accuracy;

import static dev.stowage.controller.Eventually.eventually;
import static dev.stowage.controller.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.Eventually;
import dev.stowage.controller.provider.NodeProvider;
import dev.stowage.controller.provider.TemplateNodeProvider;
import dev.stowage.estimator.BinpackingNodeEstimator;
import dev.stowage.estimator.Estimate;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Adds the nodes of an estimate by the scheduler's strategy, then gives its pods to the real scheduler and counts those that it binds. */
class EstimatesIT {
    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    private static final int ESTIMATES = 20;

    @BeforeAll
    static void addWhatEveryClusterHas() {
        PLANE.apply("""
                apiVersion: resource.k8s.io/v1
                kind: DeviceClass
                metadata: {name: gpu}
                spec: {}
                ---
                apiVersion: resource.k8s.io/v1
                kind: ResourceClaimTemplate
                metadata: {name: gpu}
                spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
                ---
                apiVersion: apps/v1
                kind: DaemonSet
                metadata: {name: agent, namespace: kube-system}
                spec:
                  selector: {matchLabels: {app: agent}}
                  template:
                    metadata: {labels: {app: agent}}
                    spec:
                      terminationGracePeriodSeconds: 0
                      containers: [{name: main, image: app, resources: {requests: {cpu: 150m, memory: 200Mi}}}]
                """);
    }

    /** An estimate is played in one order and has no spare node, so chance may strand a few pods. A plan is for promises. */
    @Test
    void theRealSchedulerBindsNearlyAllPodsOnTheEstimatedNodes() {
        int nodes = 0;
        int pods = 0;
        Map<Integer, Long> unboundBySeed = new TreeMap<>();
        for (int seed = 1; seed <= ESTIMATES; seed++) {
            RandomDemand demand = new RandomDemand(seed, "s" + seed);
            demand.members().forEach(PLANE::create);
            awaitDaemons();
            List<Pod> pending = demand.members().isEmpty() ? demand.pods() : leftPending(demand.pods());
            nodes += addEstimatedNodes(demand.group(), pending);
            pods += pending.size();
            pending.forEach(PLANE::create);
            unboundBySeed.put(seed, unboundOnceSettled());
            PLANE.admin().pods().inNamespace("default").withGracePeriod(0).delete();
            PLANE.admin().nodes().delete();
            PLANE.admin().resources(ResourceSlice.class).delete();
            PLANE.admin().pods().inNamespace("kube-system").withGracePeriod(0).delete();
        }

        unboundBySeed.values().removeIf(unbound -> unbound == 0);
        long bound = pods
                - unboundBySeed.values().stream().mapToLong(unbound -> unbound).sum();
        System.out.printf(
                "%d new nodes, %d of %d pods bound (%.1f%%), all of them in %d of %d estimates; unbound by seed: %s%n",
                nodes, bound, pods, 100.0 * bound / pods, ESTIMATES - unboundBySeed.size(), ESTIMATES, unboundBySeed);
        assertThat((double) bound / pods).isGreaterThanOrEqualTo(0.97);
    }

    /** Lets the scheduler fill the members. The pods that it leaves are taken back, so that they meet all the new nodes at once. */
    private static List<Pod> leftPending(List<Pod> pods) {
        pods.forEach(PLANE::create);
        unboundOnceSettled();
        PLANE.kubectl("delete", "--raw", "/api/v1/namespaces/default/pods?fieldSelector=spec.nodeName%3D");
        Set<ObjectKey> bound = PLANE.list(Pod.class).stream().map(Metadata::key).collect(Collectors.toSet());
        return pods.stream().filter(pod -> !bound.contains(Metadata.key(pod))).toList();
    }

    private static int addEstimatedNodes(GenericKubernetesResource declaration, List<Pod> pending) {
        List<HasMetadata> objects = new ArrayList<>(pending);
        objects.add(declaration);
        Stream.of(Node.class, Pod.class, DaemonSet.class, DeviceClass.class, ResourceClaimTemplate.class)
                .forEach(kind -> objects.addAll(PLANE.list(kind)));
        Cluster cluster = Cluster.loader()
                .withKubernetesVersion(KubernetesVersion.parse(PLANE.version()))
                .load(objects);

        Estimate estimate =
                new BinpackingNodeEstimator().withStrategy(Strategy.SCHEDULER).estimate(cluster);

        GroupEstimate group = estimate.groups().single();
        assertThat(group.placed() + estimate.fitOnExisting().size())
                .as("the pods that %s places", group.group())
                .isEqualTo(pending.size());
        NodeProvider provider = new TemplateNodeProvider(PLANE.admin(), cluster.declarations("NodeGroup"));
        group.newNodes()
                .forEach(node -> provider.create(
                        group.group(),
                        group.group()
                                .offerings()
                                .map(Offering::template)
                                .find(template -> template.zone().equals(node.zone()))
                                .get()));
        awaitDaemons();
        return group.nodes();
    }

    /** Once it has bound a DaemonSet's pod to each, the scheduler knows all the nodes. */
    private static void awaitDaemons() {
        List<String> nodes = PLANE.list(Node.class).stream()
                .map(node -> node.getMetadata().getName())
                .toList();
        eventually(() -> assertThat(PLANE.list(Pod.class))
                .extracting(pod -> pod.getSpec().getNodeName())
                .containsAll(nodes));
    }

    private static long unboundOnceSettled() {
        return eventuallyGet(() -> {
            long unbound = unboundOnceTried();
            if (unbound > 0) {
                Eventually.pause(Duration.ofSeconds(1));
                assertThat(PLANE.schedulerBacklog()).isZero();
                assertThat(unboundOnceTried()).isEqualTo(unbound);
            }
            return unbound;
        });
    }

    private static long unboundOnceTried() {
        return PLANE.admin().pods().inNamespace("default").list().getItems().stream()
                .filter(pod -> Outcome.of(pod).orElseThrow().node().isEmpty())
                .count();
    }
}
