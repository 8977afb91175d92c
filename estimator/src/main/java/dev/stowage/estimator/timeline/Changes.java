package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.input.InputInternals;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Converts what a Timeline applies and deletes into changes to a {@link World}. A deletion tells whether it found its object. */
final class Changes {
    private static final List<String> OTHER_KINDS = List.of(
            "Pod",
            "Node",
            "CSINode",
            "Namespace",
            "Service",
            "NodeGroup",
            "PodDisruptionBudget",
            "ResourceClaimTemplate");
    private static final List<String> FIXED_KINDS =
            List.of("LimitRange", "RuntimeClass", "DeviceTaintRule", "KubeSchedulerConfiguration", "Timeline");

    private final Cluster cluster;
    private final Catalogue catalogue;
    private final Set<String> warnings;
    private final Priorities priorities = new Priorities();
    private final CoreConverter converter = new CoreConverter();
    private final DeviceChanges devices = new DeviceChanges();

    Changes(Cluster cluster, Catalogue catalogue, Set<String> warnings) {
        this.cluster = cluster;
        this.catalogue = catalogue;
        this.warnings = warnings;
    }

    Consumer<World> applying(ObjectId id, HasMetadata object, Timeline.Place place) {
        if (Metadata.WORKLOAD_KINDS.contains(id.kind())) {
            return workload(id, object);
        } else if (DeviceChanges.KINDS.contains(id.kind())) {
            return devices.applying(object);
        } else if (StorageChanges.KINDS.contains(id.kind())) {
            return StorageChanges.applying(object);
        }
        return switch (id.kind()) {
            case "Pod" -> pod((Pod) object, place);
            case "Node" -> {
                NodeSpec node = converter.node((Node) object);
                catalogue.putNode(node);
                yield world -> world.nodes().put(node);
            }
            case "CSINode" -> {
                Map<String, NodeCsiDriver> drivers = StorageConverter.drivers((CSINode) object);
                yield world -> world.nodes().setDrivers(id.name(), drivers);
            }
            case "Namespace" -> {
                Labels labels = Metadata.labels(object.getMetadata().getLabels());
                yield world -> world.live().putNamespace(id.name(), labels);
            }
            case "PodDisruptionBudget" -> {
                Function<List<PodInfo>, DisruptionBudget> status =
                        InputInternals.statusOf((PodDisruptionBudget) object);
                yield world -> world.budgets().put(status);
            }
            case "ResourceClaimTemplate" -> {
                ClaimSpec template = devices.template(object);
                yield world -> world.pods().putClaimTemplate(id.key(), template);
            }
            default -> {
                note(id, object);
                yield world -> {};
            }
        };
    }

    /** These kinds act through the catalogue, or through the objects that come later. */
    private void note(ObjectId id, HasMetadata object) {
        if (object instanceof PriorityClass priorityClass) {
            priorities.put(priorityClass);
        } else if (object instanceof Service service) {
            catalogue.putService(
                    id.key(),
                    Metadata.labels(
                            service.getSpec() == null ? null : service.getSpec().getSelector()));
        } else if (object instanceof GenericKubernetesResource group
                && id.kind().equals("NodeGroup")) {
            catalogue.putGroup(new Declaration(group, ""));
            catalogue.checkGroups();
        } else {
            throw new InputException("a Timeline cannot apply a " + id.kind() + "; put it into the input")
                    .inField("kind");
        }
    }

    private Consumer<World> pod(Pod manifest, Timeline.Place place) {
        priorities.fillIn(Fields.required("spec", manifest.getSpec()));
        PodInfo pod = cluster.admit(manifest);
        RunTime.check(pod, warnings);
        Priorities.doubt(manifest.getSpec(), pod).ifPresent(warnings::add);
        String node = pod.state().nodeName();
        if (node != null && !catalogue.mayHaveNode(node)) {
            throw new InputException("there is no node \"" + node + "\" by then"
                            + Suggestions.didYouMean(node, catalogue.nodeNames()))
                    .inField("spec.nodeName");
        }
        return world -> {
            if (node != null && world.snapshot().getNodeInfo(node).isEmpty()) {
                world.logbook().miss(place, "Pod " + pod + " is left out, since there is no node " + node);
            } else {
                world.pods().put(pod);
            }
        };
    }

    private Consumer<World> workload(ObjectId id, HasMetadata object) {
        catalogue.requireOwnMaster(id);
        Workload workload = cluster.workloadOf(object).orElseThrow();
        PodSpec spec = InputInternals.podSpecOf(workload);
        priorities.fillIn(spec);
        InputInternals.check(workload);
        PodInfo sample = workload.newPod(0);
        Fields.in(id.kind().equals("CronJob") ? "spec.jobTemplate.spec.template" : "spec.template", () -> {
            RunTime.check(sample, warnings);
            return sample;
        });
        Priorities.doubt(spec, sample).ifPresent(warnings::add);
        catalogue.putWorkload(workload);
        catalogue.requireOwnMaster(id);
        if (id.kind().equals("DaemonSet")) {
            return world -> world.daemons().apply(workload);
        }
        if (object instanceof CronJob) {
            warnings.add(id + " runs once, when it is applied; its schedule is not played");
        }
        return world -> world.controllers().apply(workload);
    }

    Predicate<World> deleting(ObjectId id) {
        if (Metadata.WORKLOAD_KINDS.contains(id.kind())) {
            catalogue.requireOwnMaster(id);
            catalogue.deleteWorkload(id);
            return id.kind().equals("DaemonSet")
                    ? world -> world.daemons().delete(id)
                    : world -> world.controllers().delete(id.asController());
        } else if (DeviceChanges.KINDS.contains(id.kind())) {
            return devices.deleting(id);
        } else if (StorageChanges.KINDS.contains(id.kind())) {
            return StorageChanges.deleting(id);
        }
        return switch (id.kind()) {
            case "Pod" -> world -> world.pods().remove(id.key(), Departure.Cause.DELETED);
            case "Node" -> world -> world.nodes().remove(id.name());
            case "CSINode" -> world -> world.nodes().setDrivers(id.name(), Map.of());
            case "Namespace" -> {
                catalogue.deleteNamespace(id.name());
                yield world -> world.deleteNamespace(id.name());
            }
            case "Service" -> always(catalogue.deleteService(id.key()));
            case "NodeGroup" -> always(catalogue.deleteGroup(id.name()));
            case "PodDisruptionBudget" -> world -> world.budgets().delete(id.key());
            case "ResourceClaimTemplate" -> world -> world.pods().deleteClaimTemplate(id.key());
            default -> throw cannotDelete(id.kind());
        };
    }

    private static <T> Predicate<T> always(Boolean found) {
        return unused -> found;
    }

    private static InputException cannotDelete(String kind) {
        List<String> known = Stream.of(Metadata.WORKLOAD_KINDS, OTHER_KINDS, DeviceChanges.KINDS, StorageChanges.KINDS)
                .flatMap(List::stream)
                .toList();
        return new InputException(
                        FIXED_KINDS.contains(kind) || kind.equals("PriorityClass")
                                ? "a Timeline cannot delete a " + kind
                                : '"' + kind + "\" is not a kind that Stowage reads"
                                        + Suggestions.didYouMean(kind, known))
                .inField("kind");
    }
}
