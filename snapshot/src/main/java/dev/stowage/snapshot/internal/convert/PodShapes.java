package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.HostPort;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.PodShape;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts a pod's spec to its shape. */
final class PodShapes {
    private static final int MAX_PORT = 65_535;

    private PodShapes() {}

    static PodShape of(PodSpec spec, PodRequests requests, PodRules podRules, KubernetesVersion version) {
        List<Container> containers = Fields.list(spec.getContainers());
        if (!Fields.isEmpty(spec.getInitContainers())) {
            containers = new ArrayList<>(containers);
            containers.addAll(Fields.list(spec.getInitContainers()));
        }
        return new PodShape(
                requests.total(),
                requests.nonZero(),
                PlacementRules.nodeRules(spec),
                podRules,
                hostPorts(spec, containers, version.has(Behaviour.SIDECAR_HOST_PORTS)),
                Objects.requireNonNullElse(spec.getPriority(), 0),
                !"Never".equals(spec.getPreemptionPolicy()),
                Fields.text(spec.getSchedulerName(), PodShape.DEFAULT_SCHEDULER),
                images(spec, containers, version),
                PodVolumes.localNames(spec),
                nodeFeatures(spec, containers),
                unsupported(spec),
                requests.declared());
    }

    /** Adds all that {@link #of} and the pod's rules are made from, apart from the requests. */
    static void spell(PodSpec spec, String namespace, Labels labels, Spelling spelling) {
        spell("container", spec.getContainers(), spelling);
        spell("initContainer", spec.getInitContainers(), spelling);
        for (Volume volume : Fields.list(spec.getVolumes())) {
            // The name of the service account's volume differs in every pod.
            spelling.text("localVolume", PodVolumes.isLocal(volume) ? Fields.text(volume.getName()) : null)
                    .value("imageVolume", volume.getImage());
        }
        spelling.labels("nodeSelector", spec.getNodeSelector())
                .list("tolerations", spec.getTolerations())
                .value("priority", spec.getPriority())
                .text("preemptionPolicy", spec.getPreemptionPolicy())
                .text("schedulerName", spec.getSchedulerName())
                .value("hostNetwork", spec.getHostNetwork())
                .value("hostUsers", spec.getHostUsers());
        if (isInAGang(spec)) {
            spelling.name("schedulingGroup");
        }
        if (PlacementRules.hasRules(spec)) {
            spelling.value("affinity", spec.getAffinity())
                    .list("topologySpreadConstraints", spec.getTopologySpreadConstraints())
                    .text("namespace", namespace)
                    .value("labels", labels);
        }
    }

    private static void spell(String field, @Nullable List<Container> containers, Spelling spelling) {
        for (int i = 0; containers != null && i < containers.size(); i++) {
            Container container = containers.get(i);
            if (container != null) {
                spelling.name(field)
                        .word(container.getImage())
                        .list("ports", container.getPorts())
                        .list("restartPolicyRules", container.getRestartPolicyRules());
            }
        }
    }

    private static boolean isInAGang(PodSpec spec) {
        return spec.getSchedulingGroup() != null
                || spec.getAdditionalProperties().containsKey("workloadRef");
    }

    private static List<String> images(PodSpec spec, List<Container> containers, KubernetesVersion version) {
        List<String> images = Fields.each("containers", containers, container -> Fields.text(container.getImage()));
        List<Volume> volumes = Fields.list(spec.getVolumes());
        if (!version.has(Behaviour.IMAGE_VOLUME_LOCALITY) || !any(volumes, volume -> volume.getImage() != null)) {
            return images;
        }
        return Stream.concat(
                        images.stream(),
                        volumes.stream()
                                .filter(volume -> volume.getImage() != null)
                                .map(volume -> Fields.text(volume.getImage().getReference())))
                .toList();
    }

    private static List<HostPort> hostPorts(PodSpec spec, List<Container> containers, boolean ofSidecarsToo) {
        if (!any(containers, container -> !Fields.isEmpty(container.getPorts()))) {
            return List.of();
        }
        return Stream.concat(
                        Fields.each("containers", spec.getContainers(), container -> hostPorts(spec, container))
                                .stream(),
                        Fields.each(
                                "initContainers",
                                spec.getInitContainers(),
                                container -> ofSidecarsToo && PodRequests.isSidecar(container)
                                        ? hostPorts(spec, container)
                                        : List.<HostPort>of())
                                .stream())
                .flatMap(List::stream)
                .filter(port -> port.port() > 0)
                .toList();
    }

    private static List<HostPort> hostPorts(PodSpec spec, Container container) {
        return Fields.each("ports", container.getPorts(), port -> {
            int number = Objects.requireNonNullElse(port.getHostPort(), 0);
            if (number < 0 || number > MAX_PORT) {
                throw new InputException(number + " is not a port; it must be from 1 to " + MAX_PORT)
                        .inField("hostPort");
            }
            if (number == 0 && Fields.isTrue(spec.getHostNetwork())) {
                number = Objects.requireNonNullElse(port.getContainerPort(), 0);
            }
            String protocol = Fields.oneOf("protocol", Fields.text(port.getProtocol(), "TCP"), "TCP", "UDP", "SCTP");
            return new HostPort(Fields.text(port.getHostIP(), HostPort.ANY_ADDRESS), protocol, number);
        });
    }

    private static List<String> nodeFeatures(PodSpec spec, List<Container> containers) {
        List<String> features = new ArrayList<>(0);
        if (any(
                containers,
                container -> any(
                        Fields.list(container.getRestartPolicyRules()),
                        rule -> "RestartAllContainers".equals(rule.getAction())))) {
            features.add("RestartAllContainersOnContainerExits");
        }
        if (Fields.isTrue(spec.getHostNetwork()) && Objects.equals(spec.getHostUsers(), false)) {
            features.add("UserNamespacesHostNetworkSupport");
        }
        return features.isEmpty() ? List.of() : List.copyOf(features);
    }

    /** Features behind gates that are off by default. A cluster that has them on schedules by rules that we lack. */
    private static List<String> unsupported(PodSpec spec) {
        List<String> features = new ArrayList<>(0);
        if (isInAGang(spec)) {
            features.add("gang scheduling");
        }
        if (any(
                Fields.list(spec.getTolerations()),
                toleration -> "Gt".equals(toleration.getOperator()) || "Lt".equals(toleration.getOperator()))) {
            features.add("tolerations with the operator Gt or Lt");
        }
        return features.isEmpty() ? List.of() : List.copyOf(features);
    }

    private static <T> boolean any(List<T> values, Predicate<T> test) {
        for (int i = 0; i < values.size(); i++) {
            if (test.test(values.get(i))) {
                return true;
            }
        }
        return false;
    }
}
