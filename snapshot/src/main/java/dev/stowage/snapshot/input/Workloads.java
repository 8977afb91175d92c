package dev.stowage.snapshot.input;

import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays the workload controllers: lays manifests and new replica counts over the pods that exist. */
final class Workloads {
    /** Well above the 150,000 pods that Kubernetes supports, and within a small heap. */
    private static final int MAX_NEW_PODS = 500_000;

    /** The order in which a controller gives up pods: pending ones, then those not ready, then the newest. */
    private static final Comparator<PodInfo> MOST_WANTED_FIRST = Comparator.<PodInfo, Boolean>comparing(
                    pod -> pod.state().nodeName() == null)
            .thenComparing(pod -> !pod.state().ready())
            .thenComparing(PodInfo::createdAt)
            .thenComparing(PodInfo::key);

    /** A workload, as its pods and a user's flags name it. */
    record Name(String kind, ObjectKey key) {
        @Override
        public String toString() {
            return kind + "/" + key;
        }
    }

    private final Inventory inventory;
    private final Admission admission;
    private final Population population;
    private final Set<String> warnings;
    private final Lazy<Map<Name, List<PodInfo>>> podsByWorkload;

    Workloads(Inventory inventory, Admission admission, Population population, Set<String> warnings) {
        this.inventory = inventory;
        this.admission = admission;
        this.population = population;
        this.warnings = warnings;
        List<PodInfo> unbound = population.unbound();
        List<NodeInfo> nodes = population.snapshot().listNodeInfos();
        podsByWorkload = Lazy.of(() -> byWorkload(
                Stream.concat(nodes.stream().flatMap(node -> node.pods().toJavaStream()), unbound.stream()),
                inventory));
    }

    private static Map<Name, List<PodInfo>> byWorkload(Stream<PodInfo> pods, Inventory inventory) {
        Map<ObjectKey, WorkloadSpec> replicaSets = inventory.values("ReplicaSet");
        Map<Name, List<PodInfo>> found = new HashMap<>();
        pods.forEach(pod -> {
            Owner owner = pod.owner();
            if (owner != null) {
                WorkloadSpec replicaSet = owner.kind().equals("ReplicaSet")
                        ? replicaSets.get(new ObjectKey(pod.namespace(), owner.name()))
                        : null;
                Stream.of(owner, pod.workload(), replicaSet == null ? null : replicaSet.owner())
                        .filter(Objects::nonNull)
                        .distinct()
                        .forEach(each -> found.computeIfAbsent(
                                        new Name(each.kind(), new ObjectKey(pod.namespace(), each.name())),
                                        unused -> new ArrayList<>())
                                .add(pod));
            }
        });
        return found;
    }

    static void checkReplicas(long count, String field) {
        if (count > MAX_NEW_PODS) {
            throw new InputException("would make " + count + " pods; the limit is " + MAX_NEW_PODS + " in all")
                    .inField(field);
        }
    }

    /** Brings the pods in line with every manifest and every scaled workload, and returns all workloads. */
    List<Workload> reconcile(Map<Name, Integer> scales) {
        List<Entry> entries = inventory.entriesOf(WorkloadSpec.class);
        Set<Name> names = entries.stream()
                .map(entry -> new Name(entry.kind(), entry.key()))
                .collect(Collectors.toSet());
        for (Name name : scales.keySet()) {
            if (!names.contains(name)) {
                throw new InputException("cannot scale " + name + ": the input has no such workload"
                        + Suggestions.didYouMean(
                                name.toString(),
                                names.stream().map(Name::toString).toList()));
            }
        }
        List<Workload> workloads = new ArrayList<>();
        for (Entry entry : entries) {
            try {
                workloads.add(reconcile(entry, scales.get(new Name(entry.kind(), entry.key()))));
            } catch (InputException problem) {
                throw entry.refuse(problem);
            }
        }
        return workloads;
    }

    private Workload reconcile(Entry entry, @Nullable Integer scale) {
        WorkloadSpec given = (WorkloadSpec) entry.value();
        Name name = new Name(entry.kind(), entry.key());
        if (entry.isManifest() || scale != null || given.isDaemonSet()) {
            warnings.addAll(admission.gaps(given.template().getSpec()));
        }
        if (!entry.isManifest() && scale == null) {
            // A DaemonSet is needed for every new node, and its revision is not worth a pass over all pods.
            return workload(entry, given, () -> revisionOf(given, given.isDaemonSet() ? List.of() : podsOf(name)));
        }
        Optional<WorkloadSpec> record = inventory.recordUnder(entry).map(under -> (WorkloadSpec) under.value());
        List<PodInfo> existing = podsOf(name);
        boolean sameTemplate = !entry.isManifest() || new TemplateChange(admission, given).isAbsent(record, existing);
        List<PodInfo> kept = sameTemplate ? existing : List.of();
        if (!sameTemplate) {
            existing.forEach(population::delete);
        }
        int stated = given.replicas()
                .orElse(record.map(old -> old.replicas().orElse(1)).orElse(Math.max(1, existing.size())));
        Workload workload =
                workload(entry, given.withReplicas(scale == null ? stated : scale), () -> revisionOf(given, kept));
        if (given.isDaemonSet()) {
            coverNodes(workload, kept);
        } else {
            checkReplicas((long) population.createdCount() + workload.replicas() - kept.size(), "spec.replicas");
            scale(workload, kept);
        }
        return workload;
    }

    private List<PodInfo> podsOf(Name name) {
        return podsByWorkload.get().getOrDefault(name, List.of());
    }

    private Workload workload(Entry entry, WorkloadSpec spec, Supplier<String> revision) {
        return new Workload(spec, () -> {
            try {
                return admission.admit(spec.podOf(revision.get()));
            } catch (InputException problem) {
                throw entry.refuse(problem.inField(spec.templateField()));
            }
        });
    }

    /** The revision of the newest pod, so that {@code matchLabelKeys} counts old and new pods together; or else a new one. */
    private static String revisionOf(WorkloadSpec spec, List<PodInfo> pods) {
        return spec.revisionLabel()
                .flatMap(label -> pods.stream()
                        .max(Comparator.comparing(PodInfo::createdAt).thenComparing(PodInfo::key))
                        .map(pod -> pod.labels().get(label)))
                .orElseGet(
                        () -> "new" + Integer.toHexString(spec.key().toString().hashCode()));
    }

    private void scale(Workload workload, List<PodInfo> existing) {
        List<PodInfo> live = existing.stream()
                .filter(pod -> !pod.state().terminating())
                .sorted(MOST_WANTED_FIRST)
                .toList();
        if (workload.kind().equals("StatefulSet")) {
            int first = workload.spec().firstOrdinal().orElse(0);
            List<PodInfo> wanted = IntStream.range(0, workload.replicas())
                    .mapToObj(i -> workload.newPod(first + i))
                    .toList();
            Set<ObjectKey> names = wanted.stream().map(PodInfo::key).collect(Collectors.toSet());
            existing.stream()
                    .filter(pod -> pod.state().terminating() || !names.contains(pod.key()))
                    .forEach(population::delete);
            wanted.forEach(population::create);
            return;
        }
        live.stream().skip(workload.replicas()).forEach(population::delete);
        int missing = workload.replicas() - live.size();
        for (int number = workload.spec().firstOrdinal().isPresent() ? live.size() : 1; missing > 0; number++) {
            missing -= population.create(workload.newPod(number)) ? 1 : 0;
        }
    }

    /** Like the DaemonSet controller, pins a pod to each node that should run one and has none. */
    private void coverNodes(Workload daemonSet, List<PodInfo> existing) {
        Set<NodeSelector> covered = new HashSet<>();
        for (PodInfo pod : existing) {
            String node = pod.state().nodeName();
            covered.add(node == null ? pod.shape().nodeRules().required() : NodeSelector.ofName(node));
        }
        for (NodeInfo node : population.snapshot().listNodeInfos()) {
            PodInfo pod = daemonSet.newPod(daemonSet.key().name() + "-" + node.name());
            NodeRules rules = pod.shape().nodeRules();
            NodeSelector pin = NodeSelector.ofName(node.name());
            if (!covered.contains(pin) && rules.selects(node.spec()) && rules.tolerates(node.spec())) {
                population.create(pod.withShape(pod.shape().withNodeRules(rules.requiring(pin))));
            }
        }
    }
}
