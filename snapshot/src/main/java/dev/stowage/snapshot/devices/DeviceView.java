package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.ObjectKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a plugin may read of claims, slices and classes. No lookup takes longer in a larger cluster. */
public interface DeviceView {
    /** False when devices are to be ignored altogether. */
    boolean isEnabled();

    /** The version whose allocator is followed. */
    KubernetesVersion version();

    /** All taint rules, by name, whether the version honours them or not. */
    List<TaintRule> taintRules();

    @Nullable
    ClaimInfo claim(ObjectKey key);

    /** The claim that an entry of a pod stands for: the one stored here, or else the pod's own copy. */
    default @Nullable ClaimInfo claim(ObjectKey pod, PodClaim entry) {
        String name = entry.claimName();
        ClaimInfo stored = name == null ? null : claim(new ObjectKey(pod.namespace(), name));
        return stored == null ? entry.owned() : stored;
    }

    /** The claim that the scheduler made for a pod's extended resources. */
    @Nullable
    ClaimInfo extendedResourceClaim(ObjectKey pod);

    PoolUsage usage(PoolId pool);

    /** The slices that are local to a node, by name. */
    List<SliceInfo> slicesOn(String nodeName);

    /** The slices that are local to no node, by name. */
    List<SliceInfo> networkSlices();

    /** A pool's slices of all generations, by name. */
    List<SliceInfo> slicesOf(PoolId pool);

    @Nullable
    DeviceClassInfo deviceClass(String name);

    /** All classes, by name. */
    List<DeviceClassInfo> deviceClasses();

    /** The class that serves an extended resource: of several the newest, and then the first by name. */
    @Nullable
    DeviceClassInfo classFor(String extendedResource);
}
