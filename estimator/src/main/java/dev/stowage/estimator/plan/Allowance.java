package dev.stowage.estimator.plan;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps count of a draft's nodes against the groups' sizes and the cluster's limits. */
final class Allowance {
    private final Market market;
    private final List<NodeInfo> nodes;
    private final int[] byGroup;
    private final int[] byOffer;
    /** A limiter reads every node, so its answer is kept until a node of another group is added. */
    private final Map<Integer, Optional<Limiter.Room>> rooms = new HashMap<>();

    Allowance(Market market) {
        this.market = market;
        nodes = new ArrayList<>(market.existing());
        byGroup = new int[market.groups().size()];
        byOffer = new int[market.offers().size()];
    }

    /** The limit that forbids another node of the group, if any does. */
    Optional<String> limitOn(int group) {
        NodeGroup which = market.groups().get(group);
        if (byGroup[group] >= market.headroomOf(group)) {
            return Optional.of("group " + which.name() + " has a maxSize of "
                    + which.maxSize().orElseThrow());
        }
        return rooms.computeIfAbsent(
                        group, unused -> market.settings().limiter().roomFor(which, nodes))
                .filter(room -> room.nodes() <= 0)
                .map(Limiter.Room::limit);
    }

    void add(Offer offer, NodeInfo node) {
        nodes.add(node);
        byGroup[offer.group]++;
        byOffer[offer.number]++;
        Optional<Limiter.Room> own = rooms.getOrDefault(offer.group, Optional.empty());
        rooms.clear();
        own.ifPresent(room -> rooms.put(offer.group, Optional.of(new Limiter.Room(room.nodes() - 1, room.limit()))));
    }

    int addedTo(int group) {
        return byGroup[group];
    }

    /** The smallest group first, and within it the emptiest zone. */
    Comparator<Offer> smallestFirst() {
        return Comparator.<Offer>comparingInt(offer -> market.sizeOf(offer.group) + byGroup[offer.group])
                .thenComparingInt(offer -> offer.members + byOffer[offer.number]);
    }
}
