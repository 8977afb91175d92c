package dev.stowage.testdata;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Builds a pending pod of the app that its name starts with: {@code web-1} has the label {@code app=web}. */
public final class Pods {
    public static final String HOSTNAME = "kubernetes.io/hostname";
    public static final String ZONE = "topology.kubernetes.io/zone";

    private final PodBuilder pod;
    private final PodSpecBuilder spec = new PodSpecBuilder()
            .addNewContainer()
            .withName("main")
            .withImage("example.com/app:1")
            .endContainer();

    private Pods(String name) {
        String app = name.replaceFirst("-\\d+$", "");
        pod = new PodBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(name)
                .withUid(name)
                .addToLabels("app", app)
                .addNewOwnerReference()
                .withApiVersion("apps/v1")
                .withKind("ReplicaSet")
                .withName(app)
                .withUid(app)
                .withController(true)
                .endOwnerReference()
                .endMetadata();
    }

    public static Pods pod(String name) {
        return new Pods(name);
    }

    /** The pods {@code app-1} to {@code app-count}. */
    public static List<Pod> replicas(String app, int count, UnaryOperator<Pods> traits) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> traits.apply(pod(app + "-" + i)).build())
                .toList();
    }

    public Pods in(String namespace) {
        pod.editMetadata().withNamespace(namespace).endMetadata();
        return this;
    }

    public Pods label(String key, String value) {
        pod.editMetadata().addToLabels(key, value).endMetadata();
        return this;
    }

    public Pods cpu(String amount) {
        return requests("cpu", amount);
    }

    public Pods memory(String amount) {
        return requests("memory", amount);
    }

    public Pods requests(String resource, String amount) {
        spec.editFirstContainer()
                .editOrNewResources()
                .addToRequests(resource, new Quantity(amount))
                .endResources()
                .endContainer();
        return this;
    }

    /** Running on a node. */
    public Pods on(String node) {
        spec.withNodeName(node);
        pod.editOrNewStatus().withPhase("Running").endStatus();
        return this;
    }

    public Pods priority(int priority) {
        spec.withPriority(priority);
        return this;
    }

    public Pods nominatedTo(String node) {
        pod.editOrNewStatus().withNominatedNodeName(node).endStatus();
        return this;
    }

    public Pods terminating() {
        pod.editMetadata().withDeletionTimestamp("2026-01-01T00:00:00Z").endMetadata();
        return this;
    }

    public Pods selecting(String key, String value) {
        spec.addToNodeSelector(key, value);
        return this;
    }

    public Pods tolerating(String key) {
        spec.addNewToleration().withKey(key).withOperator("Exists").endToleration();
        return this;
    }

    public Pods hostPort(int port) {
        spec.editFirstContainer()
                .addNewPort()
                .withContainerPort(port)
                .withHostPort(port)
                .endPort()
                .endContainer();
        return this;
    }

    /** Required anti-affinity to an app. */
    public Pods apartFrom(String app, String topologyKey) {
        spec.editOrNewAffinity()
                .editOrNewPodAntiAffinity()
                .addToRequiredDuringSchedulingIgnoredDuringExecution(term(app, topologyKey))
                .endPodAntiAffinity()
                .endAffinity();
        return this;
    }

    /** Required affinity to an app. */
    public Pods near(String app, String topologyKey) {
        spec.editOrNewAffinity()
                .editOrNewPodAffinity()
                .addToRequiredDuringSchedulingIgnoredDuringExecution(term(app, topologyKey))
                .endPodAffinity()
                .endAffinity();
        return this;
    }

    /** A hard spread of the pod's own app. */
    public Pods spreadOver(String topologyKey, int maxSkew) {
        spec.addNewTopologySpreadConstraint()
                .withTopologyKey(topologyKey)
                .withMaxSkew(maxSkew)
                .withWhenUnsatisfiable("DoNotSchedule")
                .withLabelSelector(
                        selector(requireNonNull(pod.buildMetadata().getLabels().get("app"))))
                .endTopologySpreadConstraint();
        return this;
    }

    public Pods mounting(String claimName) {
        spec.addNewVolume()
                .withName(claimName)
                .withNewPersistentVolumeClaim(claimName, false)
                .endVolume();
        return this;
    }

    /** Uses a ResourceClaim. */
    public Pods claiming(String claimName) {
        spec.addNewResourceClaim()
                .withName("device")
                .withResourceClaimName(claimName)
                .endResourceClaim();
        return this;
    }

    /** Owned by the DaemonSet of its app's name, instead of the ReplicaSet. */
    public Pods ofDaemonSet() {
        pod.editMetadata()
                .editFirstOwnerReference()
                .withKind("DaemonSet")
                .endOwnerReference()
                .endMetadata();
        return this;
    }

    /** Any other change to the spec. */
    public Pods spec(Consumer<PodSpecBuilder> change) {
        change.accept(spec);
        return this;
    }

    public Pod build() {
        return pod.withSpec(spec.build()).build();
    }

    private static PodAffinityTerm term(String app, String topologyKey) {
        return new PodAffinityTermBuilder()
                .withTopologyKey(topologyKey)
                .withLabelSelector(selector(app))
                .build();
    }

    private static LabelSelector selector(String app) {
        return new LabelSelectorBuilder().addToMatchLabels("app", app).build();
    }
}
