package dev.stowage.estimator.plan;

import dev.stowage.estimator.BinpackingNodeEstimator;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;

/** The one place where the chosen {@link Strategy} packs the pods of each group's finished nodes again. */
final class Repacking {
    private Repacking() {}

    /** The proposal with fewer nodes in every group where the strategy finds that and the whole still passes the filters. */
    static Proposal of(Proposal proposal, Market market) {
        Proposal best = proposal;
        for (int group :
                proposal.nodes().stream().map(offer -> offer.group).distinct().toList()) {
            best = repack(group, best, market);
        }
        return best;
    }

    private static Proposal repack(int group, Proposal proposal, Market market) {
        long before =
                proposal.nodes().stream().filter(offer -> offer.group == group).count();
        if (before < 2) {
            return proposal;
        }
        List<PodInfo> pods = podsIn(group, proposal, market);
        NodeGroup which = market.groups().get(group);
        GroupEstimate packed = new BinpackingNodeEstimator(market.runner())
                .withStrategy(market.settings().strategy())
                .estimate(market.snapshot(), pods, Vector.of(which))
                .groups()
                .head();
        if (packed.placed() < pods.size() || packed.nodes() >= before) {
            return proposal;
        }
        List<Model.Node> nodes = new ArrayList<>(Model.nodesOf(proposal));
        nodes.removeIf(node -> node.offer().group == group);
        packed.newNodes()
                .forEach(node -> nodes.add(new Model.Node(
                        market.offerOf(which, node),
                        node.pods().map(market::classOf).toJavaList())));
        Model model = new Model(market, nodes);
        return proposal.orBetter(Realisation.of(model, model.loads()));
    }

    private static List<PodInfo> podsIn(int group, Proposal proposal, Market market) {
        int[] next = new int[market.classes().size()];
        return Model.nodesOf(proposal).stream()
                .filter(node -> node.offer().group == group)
                .flatMap(node -> node.classes().stream())
                .map(podClass -> market.classes().get(podClass).pods().get(next[podClass]++))
                .toList();
    }
}
