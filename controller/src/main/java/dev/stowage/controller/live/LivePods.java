package dev.stowage.controller.live;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.framework.EventResource;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.internal.PodStates;
import dev.stowage.snapshot.internal.convert.OwnedClaims;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.vavr.collection.Seq;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps pods and their resource claims where a cluster loaded afresh would have them.
 *
 * <ul>
 *   <li>A pod is on its node, or waits in the queue, or is a stray: bound to a node that is not here.
 *   <li>A finished pod, and a terminating one on no node, is nowhere.
 *   <li>What the snapshot holds for a claim follows from the claim and the pods that name it, and from no history.
 * </ul>
 */
final class LivePods {
    private final Ledger ledger;
    private final ClusterSnapshot snapshot;

    /** With the claims that they own. */
    private final Map<ObjectKey, PodInfo> pods = new HashMap<>();

    private final Map<ObjectKey, PodInfo> unbound = new TreeMap<>();
    private final Map<String, Set<ObjectKey>> straysByNode = new HashMap<>();
    private final Map<ObjectKey, ClaimInfo> claims = new HashMap<>();
    private final Map<ObjectKey, Set<ObjectKey>> usersByClaim = new HashMap<>();

    LivePods(Ledger ledger) {
        this.ledger = ledger;
        snapshot = ledger.snapshot;
    }

    Collection<PodInfo> unbound() {
        return unbound.values();
    }

    void setPod(ObjectKey key, @Nullable PodInfo given) {
        PodInfo before = pods.get(key);
        PodInfo after = given == null || PodStates.isOver(given.state()) ? null : OwnedClaims.link(given, claims::get);
        if (Objects.equals(before, after)) {
            return;
        }
        if (before != null) {
            leave(before);
        }
        if (after != null) {
            enter(after);
        }
        Stream.of(before, after).filter(Objects::nonNull).forEach(this::settleClaims);
        if (!Objects.equals(asResident(before), asResident(after))) {
            ledger.outdateGroups();
        }
        tellQueue(key, before, after);
    }

    private void enter(PodInfo pod) {
        pods.put(pod.key(), pod);
        claimsOf(pod).forEach(claim -> link(usersByClaim, claim, pod.key()));
        String node = pod.state().nodeName();
        if (node == null) {
            unbound.put(pod.key(), pod);
            snapshot.update(objects -> objects.withNomination(pod));
        } else if (isPlaced(pod)) {
            ledger.keepingDevices(() -> snapshot.forceAddPod(pod, node));
        } else {
            link(straysByNode, node, pod.key());
        }
    }

    private void leave(PodInfo pod) {
        pods.remove(pod.key());
        claimsOf(pod).forEach(claim -> unlink(usersByClaim, claim, pod.key()));
        String node = pod.state().nodeName();
        if (node == null) {
            unbound.remove(pod.key());
            snapshot.update(objects -> objects.withoutNomination(pod));
        } else if (isPlaced(pod)) {
            ledger.keepingDevices(() -> snapshot.removePod(pod.key(), node));
        } else {
            unlink(straysByNode, node, pod.key());
        }
    }

    private void tellQueue(ObjectKey key, @Nullable PodInfo before, @Nullable PodInfo after) {
        if (after != null && after.state().nodeName() == null) {
            ledger.queue.add(after);
        } else {
            ledger.queue.delete(key);
        }
        PodInfo was = before != null && isPlaced(before) ? before : null;
        PodInfo is = after != null && isPlaced(after) ? after : null;
        if (was != null
                && is != null
                && !Objects.equals(was.state().nodeName(), is.state().nodeName())) {
            // An informer that lists again reports a pod that was replaced meanwhile as one update.
            ledger.raise(EventResource.BOUND_POD, was, null);
            was = null;
        }
        ledger.raise(EventResource.BOUND_POD, was, is);
        String nominated = before == null ? null : before.state().nominatedNode();
        if (before != null
                && nominated != null
                && (after == null || !nominated.equals(after.state().nominatedNode()))) {
            PodState onNode = new PodState(PodState.Phase.PENDING, nominated, false, false, null, List.of(), null);
            ledger.raise(EventResource.BOUND_POD, before.withState(onNode), null);
        }
    }

    /** What a node group's template takes from a bound DaemonSet or static pod, which leaves out its readiness. */
    private static @Nullable List<Object> asResident(@Nullable PodInfo pod) {
        String node = pod == null ? null : pod.state().nodeName();
        return pod == null || node == null || pod.state().terminating() || !(pod.isDaemon() || pod.isMirror())
                ? null
                : List.of(node, pod.withState(PodState.PLANNED));
    }

    /** Adds a node with the pods that came before it. */
    void addNode(NodeSpec spec) {
        List<PodInfo> strays =
                Objects.requireNonNullElse(straysByNode.remove(spec.name()), Set.<ObjectKey>of()).stream()
                        .sorted()
                        .map(this::pod)
                        .toList();
        ledger.keepingDevices(() -> snapshot.addNodeInfo(NodeInfo.of(spec, strays)));
        strays.forEach(this::settleClaims);
        strays.forEach(pod -> ledger.raise(EventResource.BOUND_POD, null, pod));
    }

    /** Removes a node. Its pods are strays until they are deleted too. */
    void removeNode(String name) {
        Seq<PodInfo> strays = snapshot.nodeInfo(name).pods();
        ledger.keepingDevices(() -> snapshot.removeNodeInfo(name));
        strays.forEach(pod -> link(straysByNode, name, pod.key()));
        strays.forEach(this::settleClaims);
        strays.forEach(pod -> ledger.raise(EventResource.BOUND_POD, pod, null));
    }

    void setClaim(ObjectKey key, @Nullable ClaimInfo after) {
        ClaimInfo before = after == null ? claims.remove(key) : claims.put(key, after);
        usersOf(key).forEach(pod -> setPod(pod.key(), withoutOwnedClaims(pod)));
        settle(key);
        ledger.raise(EventResource.RESOURCE_CLAIM, before, after);
    }

    private static PodInfo withoutOwnedClaims(PodInfo pod) {
        return pod.withClaims(pod.claims().stream()
                .map(entry -> new PodClaim(entry.name(), entry.claimName(), entry.templateName(), null))
                .toList());
    }

    private void settleClaims(PodInfo pod) {
        claimsOf(pod).forEach(this::settle);
    }

    private void settle(ObjectKey key) {
        ClaimInfo claim = claims.get(key);
        for (PodInfo user : usersOf(key)) {
            if (claim != null && OwnedClaims.livesInPod(claim, user)) {
                claim = isPlaced(user) ? claim.deallocated() : null;
            } else if (claim != null && claim.isAllocated() && isPlaced(user)) {
                claim = claim.reservedFor(user.key());
            }
        }
        ClaimInfo settled = claim;
        ledger.changeDevices(devices -> settled == null ? devices.withoutClaim(key) : devices.withClaim(settled));
    }

    private boolean isPlaced(PodInfo pod) {
        String node = pod.state().nodeName();
        return node != null && snapshot.getNodeInfo(node).isPresent();
    }

    private PodInfo pod(ObjectKey key) {
        return requireNonNull(pods.get(key));
    }

    private List<PodInfo> usersOf(ObjectKey claim) {
        return usersByClaim.getOrDefault(claim, Set.of()).stream()
                .map(this::pod)
                .toList();
    }

    private static List<ObjectKey> claimsOf(PodInfo pod) {
        return pod.claims().isEmpty()
                ? List.of()
                : pod.claims().stream()
                        .map(PodClaim::claimName)
                        .filter(Objects::nonNull)
                        .map(name -> new ObjectKey(pod.namespace(), name))
                        .toList();
    }

    private static <K> void link(Map<K, Set<ObjectKey>> index, K key, ObjectKey pod) {
        index.computeIfAbsent(key, unused -> new LinkedHashSet<>()).add(pod);
    }

    private static <K> void unlink(Map<K, Set<ObjectKey>> index, K key, ObjectKey pod) {
        index.computeIfPresent(key, (unused, linked) -> linked.remove(pod) && linked.isEmpty() ? null : linked);
    }
}
