package dev.stowage.estimator.plan;

import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.internal.packing.Leftovers;
import dev.stowage.estimator.internal.packing.Refusal;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Says why a finished draft leaves pods out, by asking one more node of every offer. */
final class Shortfall {
    private static final int DETAILS_QUOTED = 3;

    private record Reply(Offer offer, Refusal refusal) {
        Verdict verdict() {
            return refusal.verdict();
        }
    }

    private Shortfall() {}

    static Leftovers of(Draft draft, Market market) {
        SortedMap<Integer, List<Reply>> replies = new TreeMap<>();
        IntStream.range(0, market.classes().size())
                .filter(i -> draft.waiting(i) > 0)
                .forEach(i -> replies.put(i, new ArrayList<>()));
        for (Offer offer : replies.isEmpty() ? List.<Offer>of() : market.offers()) {
            Fork fork = market.snapshot().fork();
            try (fork) {
                NodeInfo node = draft.addNode(offer);
                replies.forEach((podClass, given) -> given.add(new Reply(
                        offer,
                        Refusal.on(
                                node,
                                market.runner()
                                        .startCycle(
                                                market.snapshot(),
                                                draft.rest(podClass).sample())))));
            }
        }
        Leftovers left = new Leftovers();
        replies.forEach((podClass, given) -> explain(podClass, Vector.ofAll(given), draft, market, left));
        return left;
    }

    private static void explain(int podClass, Vector<Reply> replies, Draft draft, Market market, Leftovers left) {
        List<PodInfo> pods = draft.rest(podClass).pods();
        Vector<Integer> willing = replies.filter(reply -> reply.verdict().fits())
                .map(reply -> reply.offer().group)
                .distinct();
        Vector<Optional<String>> limits = willing.map(draft.allowance()::limitOn);
        if (replies.isEmpty()) {
            left.add(new Unplaced(
                    Vector.ofAll(pods),
                    Unplaced.Cause.NEVER_FITS,
                    Optional.empty(),
                    Vector.of("there is no node group to grow"),
                    Vector.empty()));
        } else if (limits.exists(Optional::isEmpty)) {
            left.add(
                    pods,
                    new Refusal(
                            Verdict.notEvaluated(
                                    "passes the filters on a new node, but a plugin refuses it in Reserve or the budget of steps ran out"),
                            List.of()),
                    Unplaced.Cause.CONSTRAINTS);
        } else if (!willing.isEmpty()) {
            left.add(new Unplaced(
                    Vector.ofAll(pods),
                    Unplaced.Cause.LIMIT_REACHED,
                    Optional.empty(),
                    limits.map(Optional::orElseThrow).distinct(),
                    Vector.of("one more node of "
                            + Phrases.some(willing.map(market.groups()::get).toJavaStream()) + " would take it")));
        } else {
            Vector<Reply> close = replies.filter(
                    reply -> reply.offer().admits(podClass) || reply.verdict().outcome() != Verdict.Outcome.REJECTED);
            left.add(
                    pods,
                    closest(close.isEmpty() ? replies : close, pods.get(0), market),
                    close.isEmpty() ? Unplaced.Cause.NEVER_FITS : Unplaced.Cause.CONSTRAINTS);
        }
    }

    /** The refusal that came latest among the plugins, with the details of the dearest groups that gave it. */
    private static Refusal closest(Vector<Reply> replies, PodInfo pod, Market market) {
        Vector<Reply> dearestFirst = replies.sortBy(reply -> -reply.offer().cost);
        Verdict verdict = Refusal.mostTelling(
                        dearestFirst.map(Reply::refusal).toJavaList(),
                        market.runner().filtersFor(pod))
                .verdict();
        return new Refusal(
                verdict,
                Vector.ofAll(dearestFirst
                                .filter(reply -> reply.verdict().plugin().equals(verdict.plugin())
                                        && !reply.refusal().details().isEmpty())
                                .distinctBy(reply -> reply.offer().group)
                                .groupBy(reply ->
                                        String.join("; ", reply.refusal().details())))
                        .take(DETAILS_QUOTED)
                        .map(same -> "in "
                                + Phrases.some(same._2
                                        .map(reply -> market.groups().get(reply.offer().group))
                                        .toJavaStream())
                                + ": " + same._1)
                        .toJavaList());
    }
}
