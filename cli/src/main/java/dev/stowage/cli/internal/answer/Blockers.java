package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.WorkloadKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.function.Function;

/** How drains, upgrades and optimisations show what keeps a node. */
final class Blockers {
    static final String NO_BUDGETS = "the cluster has no disruption budget, since the input has none";

    /** In a full cluster no pod has a place, and all for the same reasons. */
    private static final int ROOM_EXPLAINED = 5;

    private record OnNode(String node, Obstacle obstacle) {
        /** All that are stopped in the same words share an entry. So do replicas without a place, though their figures differ. */
        List<Object> cause() {
            return List.of(
                    obstacle.reason(),
                    obstacle.remedy(),
                    obstacle.pod()
                            .filter(pod -> isAboutRoom(obstacle))
                            .<Object>map(WorkloadKey::of)
                            .orElse(obstacle.details()));
        }
    }

    private Blockers() {}

    static boolean isDoubt(Obstacle obstacle) {
        return obstacle.reason() == Obstacle.Reason.NOT_EVALUATED;
    }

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

    /** One item for each cause, with the details of its first pod and what lifts it. Those about room come last. */
    static <T> Block of(Seq<T> nodes, Function<T, String> name, Function<T, Vector<Obstacle>> blockers) {
        Seq<Seq<OnNode>> causes = Vector.<Seq<OnNode>>ofAll(nodes.flatMap(
                        node -> blockers.apply(node).map(obstacle -> new OnNode(name.apply(node), obstacle)))
                .groupBy(OnNode::cause)
                .values());
        Seq<Seq<OnNode>> aboutRoom =
                causes.filter(same -> isAboutRoom(same.head().obstacle()));
        Seq<Block.Item> items = causes.filter(same -> !isAboutRoom(same.head().obstacle()))
                .appendAll(aboutRoom.take(ROOM_EXPLAINED))
                .map(Blockers::item);
        Seq<String> others = aboutRoom.drop(ROOM_EXPLAINED).map(Blockers::subject);
        return Block.items(
                others.isEmpty()
                        ? items
                        : items.append(Block.Item.of("also without a place, as -o json explains", others)));
    }

    static boolean isAboutRoom(Obstacle obstacle) {
        return obstacle.reason() == Obstacle.Reason.NO_PLACE_TO_MOVE_PODS;
    }

    private static Block.Item item(Seq<OnNode> same) {
        Obstacle first = same.head().obstacle();
        return new Block.Item(
                Text.camelCase(first.reason()),
                subject(same),
                first.details()
                        .appendAll(first.remedy().map(remedy -> "to lift: " + remedy).stream()
                                .toList()));
    }

    private static String subject(Seq<OnNode> same) {
        String nodes = Phrases.some(same.toJavaStream().map(OnNode::node));
        Seq<PodInfo> pods =
                same.flatMap(one -> one.obstacle().pod().stream().toList()).distinctBy(PodInfo::key);
        return pods.isEmpty() ? nodes : Text.someWorkloads(pods) + ", on " + nodes;
    }
}
