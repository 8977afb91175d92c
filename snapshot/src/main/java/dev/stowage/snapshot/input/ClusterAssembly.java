package dev.stowage.snapshot.input;

import dev.stowage.snapshot.ClusterObjects;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.internal.PodStates;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.OwnedClaims;
import dev.stowage.snapshot.internal.read.ReadReport;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import dev.stowage.snapshot.storage.Storage;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Puts a {@link Cluster} together from an inventory. Used once. */
final class ClusterAssembly {
    private static final List<String> OPTIONAL_KINDS = List.of(
            "PersistentVolumeClaim",
            "PersistentVolume",
            "StorageClass",
            "ResourceClaim",
            "ResourceClaimTemplate",
            "ResourceSlice",
            "DeviceClass");

    private final Inventory inventory;
    private final Admission admission;
    private final ClusterLoader options;
    private final Map<ObjectKey, ClaimInfo> claims;
    private final Set<String> warnings = new LinkedHashSet<>();

    ClusterAssembly(Inventory inventory, CoreConverter converter, ClusterLoader options) {
        this.inventory = inventory;
        this.options = options;
        admission = new Admission(inventory, converter);
        claims = inventory.values("ResourceClaim");
    }

    Cluster assemble(ReadReport report) {
        warnings.addAll(report.warnings());
        Population population = populate();
        List<Workload> workloads =
                new Workloads(inventory, admission, population, warnings).reconcile(options.scales());
        List<PodInfo> planned = population.unusual(pod -> pod.state().phase() == PodState.Phase.PLANNED);
        population
                .snapshot()
                .update(objects -> objects.withUnknownKinds(OPTIONAL_KINDS.stream()
                        .filter(kind -> !inventory.has(kind) && !isMadeFor(planned, kind))
                        .toList()));
        if (!options.usesDra()
                && population.pods().anyMatch(pod -> !pod.claims().isEmpty())) {
            warnings.add("DRA is off, so pods' resource claims are ignored and the answer may have too few nodes");
        }
        if (options.usesDra() && inventory.has("DeviceTaintRule")) {
            warnings.add(
                    "DeviceTaintRule objects are not applied, as in Kubernetes 1.36 by default; taints in ResourceSlices are");
        }
        List<DisruptionBudget> budgets = Catalogue.budgetsOf(inventory, population::pods);
        List<ServiceInfo> services = Catalogue.servicesOf(inventory);
        return new Cluster(
                population.snapshot().freeze(),
                population.unbound(),
                population.unusual(Cluster::isGated),
                Catalogue.of(
                        workloads,
                        budgets,
                        inventory.values("PodDisruptionBudget"),
                        services,
                        declarations(),
                        admission),
                List.copyOf(warnings),
                report.skippedKinds());
    }

    private Population populate() {
        Map<String, List<PodInfo>> byNode = new HashMap<>();
        List<PodInfo> unbound = new ArrayList<>(inventory.entries("Pod").size());
        List<PodInfo> unusual = new ArrayList<>();
        for (Entry entry : inventory.entries("Pod")) {
            PodInfo given = podOf(entry);
            PodState state = given.state();
            if (PodStates.isOver(state)) {
                continue;
            }
            PodInfo pod = withOwnedClaims(given);
            if (state.nodeName() != null) {
                byNode.computeIfAbsent(state.nodeName(), unused -> new ArrayList<>())
                        .add(pod);
                continue;
            }
            unbound.add(pod);
            if (Population.isUnusual(state)) {
                unusual.add(pod);
            }
        }
        Map<ObjectKey, Map<String, NodeCsiDriver>> drivers = inventory.values("CSINode");
        List<NodeInfo> nodes = new ArrayList<>();
        inventory
                .<NodeSpec>values("Node")
                .forEach((key, node) -> nodes.add(NodeInfo.of(
                        node.withCsiDrivers(drivers.getOrDefault(key, Map.of())),
                        Objects.requireNonNullElse(byNode.remove(key.name()), List.of()))));
        warnOfStrays(byNode);
        ClusterSnapshot snapshot = new ClusterSnapshot(options.storeKind());
        snapshot.setClusterState(nodes, objects(unusual));
        return new Population(snapshot, unbound, unusual);
    }

    private PodInfo podOf(Entry entry) {
        if (entry.value() instanceof PodInfo pod) {
            return pod;
        }
        Pod manifest = (Pod) entry.value();
        warnings.addAll(admission.gaps(manifest.getSpec()));
        try {
            return admission.admit(manifest);
        } catch (InputException problem) {
            throw entry.refuse(problem);
        }
    }

    private PodInfo withOwnedClaims(PodInfo pod) {
        if (pod.claims().isEmpty()) {
            return pod;
        }
        PodInfo linked = OwnedClaims.link(pod, claims::get);
        for (PodClaim entry : linked.claims()) {
            ClaimInfo owned = entry.owned();
            if (owned != null) {
                claims.computeIfPresent(
                        owned.key(), (key, claim) -> OwnedClaims.livesInPod(claim, linked) ? null : claim);
            }
        }
        return linked;
    }

    private void warnOfStrays(Map<String, List<PodInfo>> byUnknownNode) {
        List<PodInfo> strays =
                byUnknownNode.values().stream().flatMap(List::stream).toList();
        strays.stream()
                .min(Comparator.comparing(PodInfo::key))
                .ifPresent(first -> warnings.add("Pod " + first.key() + " is bound to the node "
                        + first.state().nodeName() + ", which is not in the input; it is left out"
                        + (strays.size() > 1 ? ", with " + (strays.size() - 1) + " more on unknown nodes" : "")));
    }

    private ClusterObjects objects(List<PodInfo> unusual) {
        DraSnapshot dra = options.usesDra()
                ? DraSnapshot.of(
                        claims.values(),
                        inventory.<SliceInfo>values("ResourceSlice").values(),
                        inventory.<DeviceClassInfo>values("DeviceClass").values())
                : DraSnapshot.DISABLED;
        ClusterObjects objects = ClusterObjects.EMPTY.withStorage(storage()).withDra(dra);
        for (Entry namespace : inventory.entries("Namespace")) {
            objects = objects.withNamespace(namespace.key().name(), (Labels) namespace.value());
        }
        for (PodInfo pod : unusual) {
            objects = objects.withNomination(pod);
        }
        return objects;
    }

    private Storage storage() {
        Storage storage = add(Storage.EMPTY, "PersistentVolumeClaim", Storage::withClaim);
        storage = add(storage, "PersistentVolume", Storage::withVolume);
        storage = add(storage, "StorageClass", Storage::withClass);
        storage = add(storage, "CSIStorageCapacity", Storage::withCapacity);
        storage = add(storage, "VolumeAttachment", Storage::withAttachment);
        for (Entry driver : inventory.entries("CSIDriver")) {
            storage = (Boolean) driver.value()
                    ? storage.withCapacityTracking(driver.key().name())
                    : storage;
        }
        return storage;
    }

    private <T> Storage add(Storage storage, String kind, BiFunction<Storage, T, Storage> with) {
        return Vector.ofAll(inventory.<T>values(kind).values()).foldLeft(storage, with);
    }

    /** Claims that Stowage makes count as objects of the input. */
    private static boolean isMadeFor(List<PodInfo> planned, String kind) {
        Predicate<PodInfo> makes = switch (kind) {
            case "ResourceClaim" -> pod -> pod.claims().stream().anyMatch(claim -> claim.owned() != null);
            case "PersistentVolumeClaim" ->
                pod -> pod.volumes().stream()
                        .anyMatch(volume -> Storage.EMPTY.claimOf(pod, volume).isPresent());
            default -> null;
        };
        return makes != null && planned.stream().anyMatch(makes);
    }

    private List<Declaration> declarations() {
        return inventory.entriesOf(GenericKubernetesResource.class).stream()
                .map(entry -> new Declaration((GenericKubernetesResource) entry.value(), entry.location()))
                .toList();
    }
}
