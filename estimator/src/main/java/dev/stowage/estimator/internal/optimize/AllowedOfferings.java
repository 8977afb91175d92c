package dev.stowage.estimator.optimize;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import io.vavr.collection.Map;
import io.vavr.collection.Seq;
import io.vavr.collection.TreeMap;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What steps may buy. Every offering has a price, and is sized by {@link AssumedUse}.
 *
 * <ul>
 *   <li>A NodePool offers what its requirements allow.
 *   <li>A fixed group may also take other instance types: burstable ones only if it is burstable, and accelerators only of
 *       the family that it has, since its labels and drivers name them.
 *   <li>Pods get a new node of another group only if it is no less steady than their own group's, and of its architecture.
 * </ul>
 */
final class AllowedOfferings {
    private static final String ARCHITECTURE = "kubernetes.io/arch";

    /** What a pod may depend on without saying so. */
    private record Traits(boolean spot, boolean burstable, Optional<String> architecture) {
        static Traits of(Offering offering) {
            return new Traits(
                    offering.capacityType().filter("spot"::equals).isPresent(),
                    offering.isBurstable(),
                    Optional.ofNullable(offering.label(ARCHITECTURE)));
        }

        boolean mayStandInFor(Traits usual) {
            return (!spot || usual.spot) && (!burstable || usual.burstable) && architecture.equals(usual.architecture);
        }
    }

    private final Baseline baseline;
    private final Map<String, NodeGroup> byName;
    private final java.util.Map<Seq<NodeGroup>, Vector<NodeGroup>> inPlaceOfGroups = new HashMap<>();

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
                        || (Traits.of(other).mayStandInFor(Traits.of(own)) && hasAcceleratorsLike(other, own)));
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

    /** With fewer offerings for one group. */
    AllowedOfferings retaining(NodeGroup group, Predicate<Offering> kept) {
        Optional<NodeGroup> fewer = byName.get(group.name()).toJavaOptional().flatMap(all -> all.retaining(kept));
        return new AllowedOfferings(
                baseline, fewer.map(left -> byName.put(group.name(), left)).orElse(byName.remove(group.name())));
    }

    /** With one group's offerings replaced by those of one type that the other allows it. */
    AllowedOfferings replacing(NodeGroup group, AllowedOfferings other, Optional<String> type) {
        AllowedOfferings ofType =
                other.retaining(group, offering -> offering.instanceType().equals(type));
        return new AllowedOfferings(
                baseline,
                byName.put(group.name(), ofType.byName.get(group.name()).get()));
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

    /** The groups, with the offerings that may take the pods of these nodes. */
    Vector<NodeGroup> inPlaceOf(Vector<String> nodes) {
        Vector<NodeGroup> own = nodes.map(name -> baseline.groupOf(name).orElseThrow())
                .distinct()
                .sortBy(NodeGroup::name);
        return inPlaceOfGroups.computeIfAbsent(own, unused -> {
            Vector<Vector<Traits>> usual =
                    own.map(group -> group.offerings().map(Traits::of).distinct());
            return Vector.ofAll(byName.values())
                    .flatMap(group -> group
                            .retaining(offering ->
                                    usual.forAll(traits -> traits.exists(Traits.of(offering)::mayStandInFor)))
                            .stream()
                            .toList());
        });
    }
}
