package dev.stowage.snapshot.model;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.PodClaim;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pod, reduced to what scheduling and draining read. Replicas share their shape and labels.
 *
 * @param annotations all but the long ones, such as kubectl's last applied configuration
 * @param createdAt the creation timestamp as Kubernetes writes it, which sorts by time; empty if there is none
 */
public record PodInfo(
        ObjectKey key,
        Labels labels,
        Labels annotations,
        @Nullable Owner owner,
        String createdAt,
        PodShape shape,
        List<PodVolume> volumes,
        List<PodClaim> claims,
        PodState state) {
    private static final String MIRROR_ANNOTATION = "kubernetes.io/config.mirror";

    public String namespace() {
        return key.namespace();
    }

    public String name() {
        return key.name();
    }

    public int priority() {
        return shape.priority();
    }

    /** What the pod takes from the node that it is on. */
    public Resources held() {
        Resources resized = state.resized();
        return resized == null ? shape.requests() : resized;
    }

    public boolean isDaemon() {
        return owner != null && owner.kind().equals("DaemonSet");
    }

    /** Whether this stands for a static pod, which the kubelet runs from a file. */
    public boolean isMirror() {
        return annotations.has(MIRROR_ANNOTATION);
    }

    /** The workload that people know the pod by: the Deployment rather than its ReplicaSet, or else the pod itself. */
    public Owner workload() {
        if (owner == null) {
            return new Owner("Pod", name());
        }
        if (owner.isBuiltIn() && owner.kind().equals("ReplicaSet")) {
            String deployment = nameBefore(labels.get("pod-template-hash"), owner);
            if (deployment != null) {
                return new Owner("Deployment", deployment);
            }
            String rollout = nameBefore(labels.get("rollouts-pod-template-hash"), owner);
            return rollout == null ? owner : new Owner("Rollout", rollout, "argoproj.io");
        }
        String config = owner.kind().equals("ReplicationController") ? labels.get("deploymentconfig") : null;
        return config == null || !labels.has("deployment")
                ? owner
                : new Owner("DeploymentConfig", config, "apps.openshift.io");
    }

    /** A ReplicaSet is named after its owner and the hash of its template. */
    private static @Nullable String nameBefore(@Nullable String hash, Owner replicaSet) {
        String name = replicaSet.name();
        return hash != null && name.endsWith("-" + hash) ? name.substring(0, name.length() - hash.length() - 1) : null;
    }

    /**
     * The pod that a controller would create in this one's place, or beside it under another name: on no node, with
     * fresh ephemeral volumes and its own unallocated claims.
     */
    public PodInfo replacement(String name) {
        ObjectKey newKey = new ObjectKey(namespace(), name);
        List<PodClaim> newClaims = claims.isEmpty()
                ? claims
                : claims.stream().map(claim -> claimOf(newKey, claim)).toList();
        return new PodInfo(
                newKey,
                labels,
                annotations,
                owner,
                "",
                shape,
                volumes,
                newClaims,
                state.gates().isEmpty() ? PodState.PLANNED : PodState.planned(state.gates()));
    }

    private PodClaim claimOf(ObjectKey pod, PodClaim claim) {
        ClaimInfo owned = claim.owned();
        if (owned == null) {
            return claim;
        }
        String claimName = pod.equals(key) ? owned.key().name() : pod.name() + "-" + claim.name();
        return new PodClaim(
                claim.name(), claimName, claim.templateName(), ClaimInfo.ownedBy(pod, claimName, owned.spec()));
    }

    public PodInfo withLabels(Labels changed) {
        return new PodInfo(key, changed, annotations, owner, createdAt, shape, volumes, claims, state);
    }

    public PodInfo withShape(PodShape changed) {
        return new PodInfo(key, labels, annotations, owner, createdAt, changed, volumes, claims, state);
    }

    public PodInfo withVolumes(List<PodVolume> changed) {
        return new PodInfo(key, labels, annotations, owner, createdAt, shape, changed, claims, state);
    }

    public PodInfo withClaims(List<PodClaim> changed) {
        return new PodInfo(key, labels, annotations, owner, createdAt, shape, volumes, changed, state);
    }

    public PodInfo withState(PodState changed) {
        return new PodInfo(key, labels, annotations, owner, createdAt, shape, volumes, claims, changed);
    }

    @Override
    public String toString() {
        return key.toString();
    }
}
