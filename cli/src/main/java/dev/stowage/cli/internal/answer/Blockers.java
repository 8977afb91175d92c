package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.function.Function;

/** How drains and upgrades show what keeps a node. */
final class Blockers {
    static final String NO_BUDGETS = "the cluster has no disruption budget, since the input has none";

    private record OnNode(String node, Obstacle obstacle) {
        /** The replicas of a workload that are stopped for one reason share an entry, as do nodes that are their own reason. */
        List<Object> cause() {
            return List.of(
                    obstacle.reason(),
                    obstacle.remedy(),
                    obstacle.pod()
                            .<Object>map(pod -> List.of(pod.namespace(), pod.workload()))
                            .orElse(obstacle.details()));
        }
    }

    private Blockers() {}

    static Tree tree(Obstacle obstacle) {
        return new Tree()
                .put("reason", Text.camelCase(obstacle.reason()))
                .put("pod", obstacle.pod())
                .put("details", obstacle.details())
                .put("remedy", obstacle.remedy());
    }

    /** The first blocker in a few words, and how many others there are. */
    static String summary(Vector<Obstacle> blockers) {
        Obstacle first = blockers.head();
        return Text.camelCase(first.reason()) + ": "
                + first.pod()
                        .map(PodInfo::toString)
                        .orElseGet(() -> first.details().mkString("; "))
                + (blockers.size() > 1 ? ", and " + (blockers.size() - 1) + " more" : "");
    }

    /** One item for each cause, with the details of its first pod and what lifts it. */
    static <T> Block of(Seq<T> nodes, Function<T, String> name, Function<T, Vector<Obstacle>> blockers) {
        return Block.items(nodes.flatMap(
                        node -> blockers.apply(node).map(obstacle -> new OnNode(name.apply(node), obstacle)))
                .groupBy(OnNode::cause)
                .values()
                .map(Blockers::item));
    }

    private static Block.Item item(Seq<OnNode> same) {
        Obstacle first = same.head().obstacle();
        String nodes = Phrases.some(same.toJavaStream().map(OnNode::node));
        Seq<PodInfo> pods =
                same.flatMap(one -> one.obstacle().pod().stream().toList()).distinctBy(PodInfo::key);
        return new Block.Item(
                Text.camelCase(first.reason()),
                pods.isEmpty() ? nodes : Text.someWorkloads(pods) + ", on " + nodes,
                first.details()
                        .appendAll(first.remedy().map(remedy -> "to lift: " + remedy).stream()
                                .toList()));
    }
}
