package dev.stowage.estimator.internal.offerings;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.groups.GroupLimit;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * The groups' and the cluster's limits as quotas: numbers that each new node is charged against. Immutable.
 *
 * <p>A user's limiter can read anything. Its room at the start becomes a quota of each group, which guides a search,
 * and it is asked again before every node.
 */
public final class Limits {
    public static final Limits NONE = new Limits(List.of(), Limiter.all(List.of()), List.of());

    private record Quota(int number, String words, long room, ToLongFunction<Offering> amountOf) {}

    private final List<NodeInfo> existing;
    private final List<Quota> quotas = new ArrayList<>();
    private final List<Quota> shared = new ArrayList<>();
    private final Map<NodeGroup, List<Quota>> byGroup = new HashMap<>();
    private final List<Limiter> asked = new ArrayList<>();

    public Limits(List<NodeGroup> groups, Limiter limiter, List<NodeInfo> existing) {
        this.existing = existing;
        AllLimits.partsOf(limiter).forEach(part -> {
            if (part instanceof TotalLimit total) {
                shared.add(quota(total.words(), total.leftBeside(existing), total::takenBy));
            } else {
                asked.add(part);
            }
        });
        groups.forEach(group -> byGroup.put(group, quotasOf(group)));
    }

    private List<Quota> quotasOf(NodeGroup group) {
        List<Quota> own = new ArrayList<>();
        for (GroupLimit limit : group.limits()) {
            long used = existing.stream()
                    .map(NodeInfo::spec)
                    .filter(group::contains)
                    .mapToLong(limit::amountOf)
                    .sum();
            own.add(quota(limit.toString(), limit.most() - used, limit::amountOf));
        }
        for (Limiter limiter : asked) {
            limiter.roomFor(group, existing).ifPresent(room -> own.add(quota(room.limit(), room.nodes(), unused -> 1)));
        }
        own.addAll(shared);
        return own;
    }

    private Quota quota(String words, long room, ToLongFunction<Offering> amountOf) {
        Quota quota = new Quota(quotas.size(), words, Math.max(0, room), amountOf);
        quotas.add(quota);
        return quota;
    }

    /** What each quota has left before any node is added, in a new array. */
    public long[] room() {
        return quotas.stream().mapToLong(Quota::room).toArray();
    }

    /** The group's own limits come first. */
    public List<Charge> chargesOf(Offering offering) {
        List<Charge> charges = new ArrayList<>(0);
        for (Quota quota : requireNonNull(byGroup.get(offering.group()))) {
            long amount = quota.amountOf().applyAsLong(offering);
            if (amount > 0) {
                charges.add(new Charge(quota.number(), amount));
            }
        }
        return charges;
    }

    /** Whether a node of one group can use up the room of another. */
    public boolean areShared() {
        return !shared.isEmpty() || !asked.isEmpty();
    }

    /** The limit that forbids a node with these charges, given the room that is left after the nodes added so far. */
    public Optional<String> against(NodeGroup group, List<Charge> charges, long[] room, List<NodeInfo> added) {
        for (Charge charge : charges) {
            if (charge.amount() > room[charge.quota()]) {
                return Optional.of(quotas.get(charge.quota()).words());
            }
        }
        if (asked.isEmpty()) {
            return Optional.empty();
        }
        List<NodeInfo> nodes = new ArrayList<>(existing);
        nodes.addAll(added);
        return Limiter.all(asked)
                .roomFor(group, nodes)
                .filter(left -> left.nodes() <= 0)
                .map(Limiter.Room::limit);
    }
}
