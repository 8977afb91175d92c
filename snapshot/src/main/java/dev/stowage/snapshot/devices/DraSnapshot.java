package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.ObjectKey;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's claims, slices and classes, and which devices are in use. It is a persistent value: a change gives a new
 * one that shares nearly all of the old, so keeping the old one is all that a fork takes. Any thread may read it.
 */
public final class DraSnapshot implements DeviceView {
    public static final DraSnapshot EMPTY =
            new DraSnapshot(ClaimTable.EMPTY, SliceTable.EMPTY, ClassTable.EMPTY, DeviceRules.DEFAULT);

    /** Dynamic Resource Allocation switched off: it holds nothing and ignores every change. */
    public static final DraSnapshot DISABLED =
            new DraSnapshot(ClaimTable.EMPTY, SliceTable.EMPTY, ClassTable.EMPTY, DeviceRules.DEFAULT);

    private final ClaimTable claims;
    private final SliceTable slices;
    private final ClassTable classes;
    private final DeviceRules rules;

    private DraSnapshot(ClaimTable claims, SliceTable slices, ClassTable classes, DeviceRules rules) {
        this.claims = claims;
        this.slices = slices;
        this.classes = classes;
        this.rules = rules;
    }

    public static DraSnapshot of(
            Iterable<ClaimInfo> claims, Iterable<SliceInfo> slices, Iterable<DeviceClassInfo> classes) {
        ClaimTable claimTable = ClaimTable.EMPTY;
        for (ClaimInfo claim : claims) {
            claimTable = claimTable.with(claim);
        }
        SliceTable sliceTable = SliceTable.EMPTY;
        for (SliceInfo slice : slices) {
            sliceTable = sliceTable.with(slice);
        }
        return new DraSnapshot(claimTable, sliceTable, ClassTable.of(classes), DeviceRules.DEFAULT);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // DISABLED is told from EMPTY by its identity alone.
    public boolean isEnabled() {
        return this != DISABLED;
    }

    @Override
    public @Nullable ClaimInfo claim(ObjectKey key) {
        return claims.get(key);
    }

    /** All claims, by key. */
    public List<ClaimInfo> claims() {
        return claims.byKey()
                .values()
                .toJavaStream()
                .sorted(Comparator.comparing(ClaimInfo::key))
                .toList();
    }

    @Override
    public @Nullable ClaimInfo extendedResourceClaim(ObjectKey pod) {
        ObjectKey key = claims.extendedByPod().isEmpty()
                ? null
                : claims.extendedByPod().get(pod).getOrNull();
        return key == null ? null : claims.get(key);
    }

    @Override
    public PoolUsage usage(PoolId pool) {
        return claims.usage().getOrElse(pool, PoolUsage.NONE);
    }

    @Override
    public List<SliceInfo> slicesOn(String nodeName) {
        return slices.byNode().getOrElse(nodeName, List.of());
    }

    @Override
    public List<SliceInfo> networkSlices() {
        return slices.network();
    }

    @Override
    public List<SliceInfo> slicesOf(PoolId pool) {
        return slices.byPool().getOrElse(pool, List.of());
    }

    @Override
    public @Nullable DeviceClassInfo deviceClass(String name) {
        return classes.byName().get(name);
    }

    @Override
    public List<DeviceClassInfo> deviceClasses() {
        return classes.all();
    }

    @Override
    public @Nullable DeviceClassInfo classFor(String extendedResource) {
        return version().has(Behaviour.DEVICE_EXTENDED_RESOURCES)
                ? classes.byResource().get(extendedResource)
                : null;
    }

    @Override
    public KubernetesVersion version() {
        return rules.version();
    }

    @Override
    public List<TaintRule> taintRules() {
        return rules.taints();
    }

    /** The same devices, to be allocated by the rules of this version. */
    public DraSnapshot withVersion(KubernetesVersion version) {
        return version.equals(version()) ? this : with(new DeviceRules(version, rules.taints()));
    }

    /** Adds a taint rule, or replaces the one with its name. */
    public DraSnapshot withTaintRule(TaintRule rule) {
        List<TaintRule> others = withoutTaintRule(rule.name()).taintRules();
        return with(new DeviceRules(version(), Sorted.with(others, rule, Comparator.comparing(TaintRule::name))));
    }

    public DraSnapshot withoutTaintRule(String name) {
        return with(new DeviceRules(
                version(), Sorted.without(rules.taints(), rule -> rule.name().equals(name))));
    }

    private DraSnapshot with(DeviceRules changed) {
        return isEnabled() ? new DraSnapshot(claims, slices, classes, changed) : this;
    }

    /** Adds a claim, or replaces the one with its key. */
    public DraSnapshot withClaim(ClaimInfo claim) {
        return with(claims.with(claim), slices, classes);
    }

    public DraSnapshot withoutClaim(ObjectKey key) {
        return with(claims.without(key), slices, classes);
    }

    public Optional<SliceInfo> slice(String name) {
        return slices.byName().get(name).toJavaOptional();
    }

    /** Adds a slice, or replaces the one with its name. */
    public DraSnapshot withSlice(SliceInfo slice) {
        return with(claims, slices.with(slice), classes);
    }

    public DraSnapshot withoutSlice(String name) {
        return with(claims, slices.without(name), classes);
    }

    /** Adds a class, or replaces the one with its name. */
    public DraSnapshot withClass(DeviceClassInfo deviceClass) {
        return with(claims, slices, classes.with(deviceClass));
    }

    public DraSnapshot withoutClass(String name) {
        return with(claims, slices, classes.without(name));
    }

    /** Replaces the slices that are local to a node. An empty list removes them. */
    public DraSnapshot withNodeSlices(String nodeName, List<SliceInfo> local) {
        List<SliceInfo> before = slicesOn(nodeName);
        if (before.equals(local)) {
            return this;
        }
        SliceTable table = slices;
        for (SliceInfo slice : before) {
            table = table.without(slice.name());
        }
        for (SliceInfo slice : local) {
            table = table.with(slice);
        }
        return with(claims, table, classes);
    }

    /** A pod arrives on a node: its own claims join the snapshot, and it becomes a consumer of the allocated ones. */
    public DraSnapshot withPod(ObjectKey pod, List<PodClaim> entries) {
        ClaimTable table = claims;
        for (PodClaim entry : entries) {
            ClaimInfo claim = claim(pod, entry);
            if (claim != null) {
                table = table.with(claim.isAllocated() ? claim.reservedFor(pod) : claim);
            }
        }
        return with(table, slices, classes);
    }

    /** A pod leaves its node: its own claims go with it, and a shared one is freed if no other consumer is left. */
    public DraSnapshot withoutPod(ObjectKey pod, List<PodClaim> entries) {
        ClaimInfo extended = extendedResourceClaim(pod);
        ClaimTable table = extended == null ? claims : claims.without(extended.key());
        for (PodClaim entry : entries) {
            ClaimInfo claim = claim(pod, entry);
            if (claim == null) {
                continue;
            }
            ClaimInfo released = claim.releasedBy(pod);
            if (claim.isOwnedBy(pod) && !released.isAllocated()) {
                table = table.without(claim.key());
            } else if (claim.isReservedFor(pod)) {
                table = table.with(released);
            }
        }
        return with(table, slices, classes);
    }

    @SuppressWarnings("ReferenceEquality") // A table that did not change is the same object.
    private DraSnapshot with(ClaimTable newClaims, SliceTable newSlices, ClassTable newClasses) {
        boolean same = newClaims == claims && newSlices == slices && newClasses == classes;
        return same || !isEnabled() ? this : new DraSnapshot(newClaims, newSlices, newClasses, rules);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof DraSnapshot that
                        && isEnabled() == that.isEnabled()
                        && claims.equals(that.claims)
                        && slices.equals(that.slices)
                        && classes.equals(that.classes)
                        && rules.equals(that.rules));
    }

    @Override
    public int hashCode() {
        return Objects.hash(claims.byKey(), slices.byName(), classes.all());
    }

    @Override
    public String toString() {
        return isEnabled()
                ? claims.byKey().size() + " claims, " + slices.byName().size() + " slices, "
                        + classes.all().size() + " classes"
                : "DRA off";
    }
}
