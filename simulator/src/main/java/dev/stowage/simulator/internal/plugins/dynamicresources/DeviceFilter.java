package dev.stowage.simulator.internal.plugins.dynamicresources;

import static java.util.Objects.requireNonNull;

import dev.stowage.dra.AllocationOutcome;
import dev.stowage.dra.internal.ClaimSolver;
import dev.stowage.dra.internal.ExtendedResourceClaims;
import dev.stowage.dra.internal.NodeDevices;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.Reservation;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceView;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.devices.PoolId;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pod's claims against the devices of each node. */
final class DeviceFilter implements NodeFilter {
    private static final int MAX_NODES_EXPLAINED = 3;
    private static final Verdict ELSEWHERE = DynamicResources.refusal("resourceclaim not available on the node");
    private static final AllocationOutcome NOTHING_TO_ALLOCATE = new AllocationOutcome.Allocated(List.of());

    private record Attempt(NodeInfo node, List<ClaimInfo> claims, AllocationOutcome outcome) {}

    private final ClaimSolver solver;
    private final DeviceView devices;
    private final PodInfo pod;
    private final Set<String> extendedResources;
    private final List<ClaimInfo> allocated = new ArrayList<>(0);
    private final List<ClaimInfo> unallocated = new ArrayList<>(1);

    /** Reserve nearly always follows the Filter of the same node. If not, searching again finds the same devices. */
    private @Nullable Attempt last;

    DeviceFilter(
            ClaimSolver solver,
            DeviceView devices,
            PodInfo pod,
            List<ClaimInfo> claims,
            Set<String> extendedResources) {
        this.solver = solver;
        this.devices = devices;
        this.pod = pod;
        this.extendedResources = extendedResources;
        claims.forEach(claim -> (claim.isAllocated() ? allocated : unallocated).add(claim));
    }

    @Override
    public Verdict filter(NodeInfo node) {
        AllocationOutcome outcome = attempt(node).outcome;
        if (outcome instanceof AllocationOutcome.Unavailable unavailable) {
            return DynamicResources.refusal(unavailable.reason());
        }
        if (outcome instanceof AllocationOutcome.Failed failed) {
            return Verdict.error(failed.message());
        }
        if (outcome instanceof AllocationOutcome.Undecided undecided) {
            return Verdict.notEvaluated(undecided.message());
        }
        for (ClaimInfo claim : allocated) {
            if (!isAvailable(claim, node)) {
                return node.spec().planned() && claim.consumers().isEmpty()
                        ? Verdict.notEvaluated(
                                "claim " + claim.key()
                                        + " is allocated on another node but has no consumer, so the scheduler is about to free it; take the dump again")
                        : ELSEWHERE;
            }
        }
        return Verdict.FITS;
    }

    @Override
    public Reservation reserve(NodeInfo node) {
        Attempt attempt = attempt(node);
        if (!(attempt.outcome instanceof AllocationOutcome.Allocated found)) {
            return Reservation.refused(filter(node));
        }
        return Reservation.of(objects -> {
            DraSnapshot dra = objects.dra();
            ClaimInfo leftOver = dra.extendedResourceClaim(pod.key());
            dra = leftOver == null ? dra : dra.withoutClaim(leftOver.key());
            for (int i = 0; i < attempt.claims.size(); i++) {
                dra = dra.withClaim(attempt.claims
                        .get(i)
                        .allocated(found.allocations().get(i))
                        .reservedFor(pod.key()));
            }
            for (ClaimInfo claim : allocated) {
                dra = dra.withClaim(claim.reservedFor(pod.key()));
            }
            return objects.withDra(dra);
        });
    }

    /** Explains the nodes with the most devices to spare, which are the likeliest to be near misses. */
    @Override
    public List<String> details(List<NodeInfo> nodes) {
        AllocationOutcome outcome = attempt(nodes.get(0)).outcome;
        if (outcome instanceof AllocationOutcome.Allocated) {
            return allocated.stream()
                    .filter(claim -> nodes.stream().anyMatch(node -> !isAvailable(claim, node)))
                    .map(claim -> "claim " + claim.key() + " is already allocated, with devices that only nodes with "
                            + nodesOf(claim) + " can use")
                    .toList();
        }
        Map<String, Set<String>> nodesByLine = new LinkedHashMap<>();
        for (NodeInfo node : mostPromising(nodes)) {
            List<ClaimInfo> claims =
                    claimsToAllocateOn(node).stream().map(this::asInPodSpec).toList();
            if (allocate(node, claims) instanceof AllocationOutcome.Unavailable unavailable) {
                unavailable
                        .details()
                        .get()
                        .forEach(line -> nodesByLine
                                .computeIfAbsent(line, key -> new LinkedHashSet<>())
                                .add(Phrases.node(node)));
            }
        }
        return nodesByLine.entrySet().stream()
                .map(line -> "on " + String.join(", ", line.getValue()) + ": " + line.getKey())
                .toList();
    }

    /** Calls a pod's own claim what its spec calls it, so that all replicas get the same explanation. */
    private ClaimInfo asInPodSpec(ClaimInfo claim) {
        if (!claim.isOwnedBy(pod.key())) {
            return claim;
        }
        String name = pod.claims().stream()
                .filter(entry -> claim.key().name().equals(entry.claimName()))
                .map(PodClaim::name)
                .findFirst()
                .orElse("for extended resources");
        return ClaimInfo.ownedBy(new ObjectKey("", pod.name()), name, claim.spec());
    }

    private List<NodeInfo> mostPromising(List<NodeInfo> nodes) {
        record Ranked(NodeInfo node, int spare) {}
        return nodes.stream()
                .map(node -> new Ranked(node, spareDevices(node)))
                .sorted(Comparator.comparing(
                                (Ranked ranked) -> ranked.node.slices().isEmpty())
                        .thenComparingInt(ranked -> -ranked.spare))
                .limit(MAX_NODES_EXPLAINED)
                .map(Ranked::node)
                .toList();
    }

    private int spareDevices(NodeInfo node) {
        int spare = 0;
        Set<PoolId> counted = new HashSet<>();
        for (SliceInfo slice : node.slices()) {
            spare += slice.deviceCount()
                    - (counted.add(slice.pool()) ? devices.usage(slice.pool()).deviceCount() : 0);
        }
        return spare;
    }

    @SuppressWarnings(
            "ReferenceEquality") // Nodes are immutable, and comparing their pods would cost more than a search.
    private Attempt attempt(NodeInfo node) {
        if (last == null || last.node != node) {
            List<ClaimInfo> claims = claimsToAllocateOn(node);
            last = new Attempt(node, claims, claims.isEmpty() ? NOTHING_TO_ALLOCATE : allocate(node, claims));
        }
        return last;
    }

    private AllocationOutcome allocate(NodeInfo node, List<ClaimInfo> claims) {
        return solver.solve(new NodeDevices(devices, node.name(), node.labels()), claims);
    }

    private List<ClaimInfo> claimsToAllocateOn(NodeInfo node) {
        ClaimInfo extended = extendedResources.isEmpty()
                ? null
                : ExtendedResourceClaims.of(
                        devices, pod.key(), ExtendedResources.notAdvertised(extendedResources, pod, node));
        return extended == null
                ? unallocated
                : Stream.concat(unallocated.stream(), Stream.of(extended)).toList();
    }

    private static boolean isAvailable(ClaimInfo claim, NodeInfo node) {
        NodeSelector nodes = nodesOf(claim);
        return nodes == null || nodes.matches(node.name(), node.labels());
    }

    private static @Nullable NodeSelector nodesOf(ClaimInfo claim) {
        return requireNonNull(claim.allocation()).nodes();
    }
}
