package dev.stowage.simulator.internal.plugins.dynamicresources;

import dev.stowage.dra.internal.ClaimSolver;
import dev.stowage.dra.internal.DeviceDimension;
import dev.stowage.dra.internal.DeviceDimensions;
import dev.stowage.dra.internal.NodeDevices;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.MissingObjects;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceRequest;
import dev.stowage.snapshot.devices.DeviceView;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Checks that a node can give a pod the devices that it claims, and reserves them. */
public final class DynamicResources implements BuiltInFilter {
    private final ClaimSolver solver = new ClaimSolver(ClaimSolver.DEFAULT_STEP_BUDGET);

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        DraSnapshot devices = cluster.objects().dra();
        if (!devices.isEnabled()) {
            return ClassWideFilter.SKIP_CLASS;
        }
        String absentClass = ExtendedResources.absentClass(pod, devices);
        if (absentClass != null && cluster.objects().unknownKinds().contains("DeviceClass")) {
            return Verdict.needsKind("DeviceClass", absentClass);
        }
        Set<String> backed = ExtendedResources.backedByDevices(pod, cluster);
        if (pod.claims().isEmpty() && backed.isEmpty()) {
            return ClassWideFilter.SKIP_CLASS;
        }
        List<ClaimInfo> claims = new ArrayList<>(pod.claims().size());
        for (PodClaim entry : pod.claims()) {
            ClaimInfo claim = devices.claim(pod.key(), entry);
            if (claim == null) {
                return missing(pod, entry, cluster);
            }
            Verdict verdict = checkOwnership(pod, entry, claim);
            if (!verdict.fits()) {
                return verdict;
            }
            if (!claims.contains(claim)) {
                claims.add(claim);
            }
        }
        for (ClaimInfo claim : claims) {
            Verdict verdict = claim.isAllocated() ? checkConsumers(pod, claim) : checkClasses(claim, cluster);
            if (!verdict.fits()) {
                return verdict;
            }
        }
        // A claim left over from a failed attempt to bind the pod is one that the scheduler deletes before it tries
        // again.
        ClaimInfo leftOver = devices.extendedResourceClaim(pod.key());
        return new DeviceFilter(
                solver, leftOver == null ? devices : devices.withoutClaim(leftOver.key()), pod, claims, backed);
    }

    @Override
    public List<Subscription<?>> events() {
        return DeviceEvents.ALL;
    }

    /** What the pods need of a node's devices, in numbers that add up. The node is in the cluster. */
    public List<DeviceDimension> dimensionsOn(NodeInfo node, List<PodInfo> pods, SnapshotView cluster) {
        return solver.dimensions(
                new NodeDevices(cluster.objects().dra(), node.name(), node.labels()),
                pods.stream()
                        .map(pod -> new DeviceDimensions.Demand(
                                pod.key(),
                                pod.claims(),
                                ExtendedResources.notAdvertised(
                                        ExtendedResources.backedByDevices(pod, cluster), pod, node)))
                        .toList());
    }

    private static Verdict missing(PodInfo pod, PodClaim entry, SnapshotView cluster) {
        String name = entry.claimName();
        if (name == null) {
            return MissingObjects.verdict(
                    cluster,
                    "ResourceClaim",
                    "from the template " + pod.namespace() + "/" + entry.templateName(),
                    "pod \"" + pod.key() + "\": ResourceClaim not created yet");
        }
        ObjectKey key = new ObjectKey(pod.namespace(), name);
        return MissingObjects.verdict(
                cluster, "ResourceClaim", key.toString(), "could not find ResourceClaim \"" + key + '"');
    }

    private static Verdict checkOwnership(PodInfo pod, PodClaim entry, ClaimInfo claim) {
        if (claim.marks().contains(ClaimInfo.Mark.TERMINATING)) {
            return refusal("resourceclaim \"" + claim.key().name() + "\" is being deleted");
        }
        if (entry.templateName() != null && !claim.isOwnedBy(pod.key())) {
            return refusal(
                    "ResourceClaim " + claim.key() + " was not created for Pod " + pod.key() + " (Pod is not owner)");
        }
        return Verdict.FITS;
    }

    private static Verdict checkConsumers(PodInfo pod, ClaimInfo claim) {
        if (claim.consumers().size() < ClaimInfo.MAX_CONSUMERS || claim.isReservedFor(pod.key())) {
            return Verdict.FITS;
        }
        return refusal("resourceclaim in use")
                .withDetails("claim " + claim.key() + " is at its limit of " + ClaimInfo.MAX_CONSUMERS + " consumers");
    }

    private static Verdict checkClasses(ClaimInfo claim, SnapshotView cluster) {
        for (DeviceRequest request : claim.spec().requests()) {
            for (DeviceRequest.Alternative alternative : request.alternatives()) {
                String name = alternative.deviceClass();
                if (cluster.objects().dra().deviceClass(name) == null) {
                    return MissingObjects.verdict(
                            cluster,
                            "DeviceClass",
                            name,
                            "request " + alternative.name() + ": device class " + name + " does not exist");
                }
            }
        }
        return Verdict.FITS;
    }

    static Verdict refusal(String reason) {
        return Verdict.rejected(reason).lasting().unresolvable();
    }

    /** A pod's own new claims count by what they ask for. Any other claim may tie pods together, so it counts by name. */
    @Override
    public Object signature(PodInfo pod, SnapshotView cluster) {
        DeviceView devices = cluster.objects().dra();
        if (pod.claims().isEmpty() || !devices.isEnabled()) {
            return "";
        }
        List<Object> signature = new ArrayList<>(pod.claims().size());
        for (PodClaim entry : pod.claims()) {
            ClaimInfo claim = devices.claim(pod.key(), entry);
            if (claim == null) {
                signature.add(Objects.requireNonNullElse(entry.claimName(), pod.key()));
            } else if (!checkOwnership(pod, entry, claim).fits() || claim.isReservedFor(pod.key())) {
                signature.add(pod.key());
            } else {
                signature.add(claim.isOwnedBy(pod.key()) && !claim.isAllocated() ? claim.spec() : List.of(claim.key()));
            }
        }
        return signature;
    }
}
