package dev.stowage.snapshot.input;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.vavr.Lazy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The cluster while it is being put together: its snapshot, and the pods that are on no node. */
final class Population {
    private final ClusterSnapshot snapshot;
    private final List<PodInfo> unbound;
    private final List<PodInfo> unusual;
    private final Set<ObjectKey> withdrawn = new HashSet<>();
    private final List<PodInfo> created = new ArrayList<>();
    private final Lazy<Set<ObjectKey>> names =
            Lazy.of(() -> pods().map(PodInfo::key).collect(Collectors.toCollection(HashSet::new)));

    /** {@code unusual} are those of the unbound pods for which {@link #isUnusual} holds. */
    Population(ClusterSnapshot snapshot, List<PodInfo> unbound, List<PodInfo> unusual) {
        this.unusual = unusual;
        this.snapshot = snapshot;
        this.unbound = unbound;
    }

    ClusterSnapshot snapshot() {
        return snapshot;
    }

    Stream<PodInfo> pods() {
        return Stream.concat(
                snapshot.listNodeInfos().stream().flatMap(node -> node.pods().toJavaStream()), unbound().stream());
    }

    /** Sorted by name. */
    List<PodInfo> unbound() {
        if (withdrawn.isEmpty() && created.isEmpty()) {
            return unbound;
        }
        return withChanges(unbound).sorted(Comparator.comparing(PodInfo::key)).toList();
    }

    /** A dump has few such pods, so keeping them apart spares several passes over all. */
    static boolean isUnusual(PodState state) {
        return state.phase() == PodState.Phase.PLANNED
                || state.nominatedNode() != null
                || !state.gates().isEmpty();
    }

    /** The unusual pods that pass a test, sorted by name. */
    List<PodInfo> unusual(Predicate<PodInfo> test) {
        return withChanges(unusual)
                .filter(test)
                .sorted(Comparator.comparing(PodInfo::key))
                .toList();
    }

    private Stream<PodInfo> withChanges(List<PodInfo> given) {
        return Stream.concat(given.stream().filter(pod -> !withdrawn.contains(pod.key())), created.stream());
    }

    int createdCount() {
        return created.size();
    }

    /** Adds a pod unless its name is taken, and says whether it did. A template that names its node bypasses the scheduler. */
    boolean create(PodInfo pod) {
        return names.get().add(pod.key()) && created.add(pod);
    }

    void delete(PodInfo pod) {
        names.get().remove(pod.key());
        String node = pod.state().nodeName();
        if (node == null) {
            withdrawn.add(pod.key());
            snapshot.update(objects -> objects.withoutNomination(pod));
        } else {
            snapshot.removePod(pod.key(), node);
        }
    }
}
