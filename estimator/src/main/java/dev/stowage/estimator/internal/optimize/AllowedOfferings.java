package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Map;
import io.vavr.collection.Seq;
import io.vavr.collection.TreeMap;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What steps may buy. Every offering has a price, and is sized by {@link AssumedUse}. Safe for several threads.
 *
 * <ul>
 *   <li>A NodePool offers what its requirements allow.
 *   <li>A fixed group may also take other instance types: burstable ones only if it is burstable, and accelerators only of
 *       the family that it has, since its labels and drivers name them.
 *   <li>A step counts on a node of another group, new or not, only if its {@link MachineTraits} suit the pods' own group.
 * </ul>
 */
final class AllowedOfferings {
    private final Baseline baseline;
    private final Map<String, NodeGroup> byName;
    private final java.util.Map<Seq<NodeGroup>, Vector<NodeGroup>> inPlaceOfGroups = new ConcurrentHashMap<>();
    private final java.util.Map<NodeGroup, Vector<MachineTraits>> traitsOfGroups = new ConcurrentHashMap<>();

    /** @throws InputException if the settings name an instance type that no group could have */
    AllowedOfferings(Baseline baseline) {
        this.baseline = baseline;
        Settings settings = baseline.settings();
        Vector<NodeGroup> widest =
                baseline.groups().all().flatMap(group -> widened(group).stream().toList());
        settings.instanceTypes().forEach(wanted -> requireKnown(wanted, widest));
        Predicate<String> named = matching(settings.instanceTypes());
        byName = TreeMap.ofEntries(widest.flatMap(group -> group
                        .retaining(offering -> offering.pricePerHour().isPresent()
                                && (settings.instanceTypes().isEmpty()
                                        || offering.instanceType().filter(named).isPresent()))
                        .stream()
                        .toList())
                .map(group -> Map.entry(group.name(), group.adjusted(baseline.use()::usable, baseline.use()::of))));
    }

    private AllowedOfferings(Baseline baseline, Map<String, NodeGroup> byName) {
        this.baseline = baseline;
        this.byName = byName;
    }

    private Optional<NodeGroup> widened(NodeGroup group) {
        if (baseline.settings().keepsTypes()) {
            Set<Optional<String>> present = group.members()
                    .map(member -> baseline.node(member).instanceType())
                    .toJavaSet();
            return group.isNodePool()
                    ? group.retaining(offering -> present.contains(offering.instanceType()))
                    : Optional.of(group);
        }
        if (!mayChangeType(group)) {
            return Optional.of(group);
        }
        Offering own = group.offerings().head();
        return baseline.groups()
                .withOtherTypes(group)
                .retaining(other -> other.instanceType().equals(own.instanceType())
                        || (MachineTraits.of(other).mayStandInFor(MachineTraits.of(own))
                                && hasAcceleratorsLike(other, own)));
    }

    /** A group that declares a choice of types has said what it may have. One without members has nothing to change. */
    static boolean mayChangeType(NodeGroup group) {
        return !group.isNodePool()
                && !group.members().isEmpty()
                && group.offerings().map(Offering::instanceType).distinct().size() == 1;
    }

    /** Devices that a driver publishes are known only for the type that has them. */
    private static boolean hasAcceleratorsLike(Offering other, Offering own) {
        Set<String> wanted = Accelerators.in(own.allocatable()).keySet();
        return own.slices().isEmpty()
                && wanted.equals(Accelerators.in(other.allocatable()).keySet())
                && (wanted.isEmpty() || familyOf(other).equals(familyOf(own)));
    }

    /** The name without its size: {@code g5} of {@code g5.2xlarge}, or {@code a2-highgpu} of {@code a2-highgpu-8g}. */
    private static Optional<String> familyOf(Offering offering) {
        return offering.instanceType().map(type -> type.replaceFirst("\\..*|-[^-]*$|(?<=_N[A-Z])\\d+", ""));
    }

    private static void requireKnown(String wanted, Vector<NodeGroup> groups) {
        List<String> known = groups.flatMap(NodeGroup::offerings)
                .flatMap(offering -> offering.instanceType().stream().toList())
                .distinct()
                .toJavaList();
        if (known.stream().noneMatch(matching(List.of(wanted)))) {
            throw new InputException(
                    "no group may have the instance type \"" + wanted + '"' + Suggestions.didYouMean(wanted, known));
        }
    }

    /** In a name, {@code *} stands for any text. */
    private static Predicate<String> matching(List<String> names) {
        return Pattern.compile(Vector.ofAll(names)
                        .map(name -> Vector.of(name.split("\\*", -1))
                                .map(Pattern::quote)
                                .mkString(".*"))
                        .mkString("|"))
                .asMatchPredicate();
    }

    /** Empty if the group may buy nothing. */
    Vector<Offering> offeringsOf(NodeGroup group) {
        return byName.get(group.name()).map(NodeGroup::offerings).getOrElse(Vector.empty());
    }

    /** With only some of the offerings. */
    AllowedOfferings retaining(Predicate<Offering> kept) {
        return new AllowedOfferings(baseline, retained(kept).toSortedMap(NodeGroup::name, group -> group));
    }

    private Vector<NodeGroup> retained(Predicate<Offering> kept) {
        return Vector.ofAll(byName.values())
                .flatMap(group -> group.offerings().forAll(kept)
                        ? List.of(group)
                        : group.retaining(kept).stream().toList());
    }

    /** The group's cheapest offering in the zone, or else in any. */
    Optional<Offering> cheapestOf(NodeGroup group, Optional<String> zone) {
        return offeringsOf(group)
                .toJavaStream()
                .filter(offering -> offering.daemonRequests().milliCpu()
                                <= offering.allocatable().milliCpu()
                        && offering.daemonRequests().memory()
                                <= offering.allocatable().memory()
                        && offering.daemons().size() <= offering.allocatable().get("pods"))
                .min(Comparator.comparing(
                                (Offering offering) -> !offering.zone().equals(zone))
                        .thenComparing(offering -> offering.pricePerHour().orElseThrow()));
    }

    /** The groups, with the offerings that suit the pods of these nodes. */
    Vector<NodeGroup> inPlaceOf(Vector<String> nodes) {
        return inPlaceOfGroups.computeIfAbsent(
                baseline.groupsOf(nodes),
                own -> retained(offering -> own.forAll(group -> suits(MachineTraits.of(offering), group))));
    }

    /** Whether a node of the cluster suits the pods of these nodes. One of their own group always does. */
    Predicate<NodeInfo> suitsPodsOf(Vector<String> nodes) {
        Vector<NodeGroup> own = baseline.groupsOf(nodes);
        return node -> own.forAll(
                group -> group.contains(node.spec()) || suits(MachineTraits.of(node.spec(), baseline.groups()), group));
    }

    private boolean suits(MachineTraits machine, NodeGroup group) {
        return traitsOfGroups
                .computeIfAbsent(
                        group,
                        unused -> group.offerings().map(MachineTraits::of).distinct())
                .exists(machine::mayStandInFor);
    }
}
