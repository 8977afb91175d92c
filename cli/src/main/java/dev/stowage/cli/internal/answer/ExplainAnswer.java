package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.explain.Explanation;
import dev.stowage.simulator.explain.PodExplanation;
import dev.stowage.simulator.explain.Rejection;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Tuple2;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.function.Function;

/**
 * The answer of {@code stowage explain}. It leads with the causes, and tells of each pod's closest nodes.
 *
 * @param inFull whether it tells of all the other nodes too
 */
public record ExplainAnswer(Explanation explanation, boolean inFull) implements Answer {
    private static final String HAS_ROOM = "There is room now";
    private static final String PREEMPTS = "There is room by preempting other pods";

    /** Beyond about so many characters, a summary counts the further details. */
    private static final int SUMMARY_LENGTH = 160;

    @Override
    public String kind() {
        return "Explanation";
    }

    @Override
    public Tree fields() {
        return new Tree()
                .put("pods", explanation.pods().map(ExplainAnswer::pod))
                .put("preemptions", explanation.pods().flatMap(ExplainAnswer::preemption))
                .put("gated", explanation.gated().map(PodTrees::gated))
                .put("suspendedJobs", explanation.suspendedJobs());
    }

    private static Tree pod(PodExplanation pod) {
        return new Tree()
                .put("pod", pod.pod())
                .put("fits", pod.fits())
                .put("rejected", pod.rejected().map(PodTrees::rejection))
                .put("message", pod.message());
    }

    private static List<Tree> preemption(PodExplanation pod) {
        return pod.preempts().stream()
                .map(found -> new Tree()
                        .put("pod", pod.pod())
                        .put("node", found.node())
                        .put("victims", found.victims()))
                .toList();
    }

    @Override
    public Document document() {
        Vector<PodExplanation> pods = explanation.pods();
        Vector<Tuple2<String, Vector<PodExplanation>>> causes =
                pods.groupBy(ExplainAnswer::cause).toVector().sortBy(cause -> -cause._2.size());
        Document document = new Document(headline())
                .figure(pods.size() + explanation.notEvaluated().size(), "pending pods")
                .figure(pods.count(PodExplanation::hasPlace), "have a place")
                .trouble(pods.count(pod -> !pod.hasPlace()), "have none");
        if (causes.size() > 1) {
            Table table = new Table("Cause", "Pods", "Workloads");
            causes.forEach(cause -> table.row(
                    cause._1,
                    Table.bar(cause._2.size(), cause._2.size(), causes.head()._2.size()),
                    Text.workloads(cause._2.map(PodExplanation::pod)).size()));
            document.add(table);
        }
        causes.forEach(cause ->
                document.section(cause._1, items(cause._2, inFull ? ExplainAnswer::all : ExplainAnswer::closest)));
        if (!inFull && pods.exists(pod -> !pod.hasPlace())) {
            document.onPage("Every node's objection", items(pods, ExplainAnswer::all))
                    .footnote(
                            "A cause is that of the nodes that came closest. For all nodes, add --pod NS/NAME or --verbose.");
        }
        return document.section(PodBlocks.GATED, PodBlocks.gated(explanation.gated()))
                .section(
                        "Suspended Jobs, which have no pods until they are resumed",
                        Block.list(explanation.suspendedJobs()));
    }

    private String headline() {
        int pending = explanation.pods().size() + explanation.notEvaluated().size();
        int preempting = explanation.pods().count(pod -> pod.preempts().isPresent());
        int fitting = explanation.pods().count(pod -> !pod.fits().isEmpty());
        int left = explanation.pods().count(pod -> !pod.hasPlace());
        Vector<String> parts = Vector.of(
                        fitting == 0 ? "" : "room for " + fitting,
                        preempting == 0 ? "" : "room for " + preempting + " by preempting",
                        left == 0 ? "" : "no room for " + left)
                .reject(String::isEmpty);
        return pending == 0
                ? "No pod is pending."
                : Phrases.count(pending, "pending pod")
                        + (parts.isEmpty() ? "." : parts.mkString(", each judged alone: ", ", ", "."));
    }

    private static String cause(PodExplanation pod) {
        if (pod.hasPlace()) {
            return pod.fits().isEmpty() ? PREEMPTS : HAS_ROOM;
        }
        return pod.closest()
                .map(closest -> closest.plugin() + (closest.error() ? " fails" : ": " + reasons(closest, pod.pod())))
                .orElse("The input has no node");
    }

    /** A reason that names its pod would be a cause of its own for each replica. */
    private static String reasons(Rejection rejection, PodInfo pod) {
        return rejection.reasons().mkString(", ").replace("pod \"" + pod + "\": ", "");
    }

    /** Pods of which the same is said share an item. So do replicas on which a plugin fails, though each error names its own claim. */
    private static Block items(Vector<PodExplanation> pods, Function<PodExplanation, Vector<String>> lines) {
        return Block.items(pods.groupBy(pod -> pod.rejected().exists(Rejection::error)
                        ? List.of(pod.pod().namespace(), pod.pod().workload())
                        : lines.apply(pod))
                .values()
                .map(alike ->
                        Block.Item.of(Text.someWorkloads(alike.map(PodExplanation::pod)), lines.apply(alike.head()))));
    }

    private static Vector<String> closest(PodExplanation pod) {
        return pod.hasPlace()
                ? place(pod)
                : Vector.ofAll(pod.closest().stream()).map(ExplainAnswer::summary);
    }

    private static String summary(Rejection rejection) {
        Vector<String> details = rejection.details().isEmpty() ? rejection.reasons() : rejection.details();
        int shown = Math.max(
                1,
                details.scanLeft(0, (sum, line) -> sum + line.length()).tail().count(sum -> sum <= SUMMARY_LENGTH));
        return Phrases.count(rejection.nodes().size(), "node") + ": "
                + details.take(shown).mkString("; ")
                + (shown < details.size() ? "; and " + (details.size() - shown) + " more" : "");
    }

    /** The last plugin to object comes first. The scheduler's message is left out where it is only an error that follows. */
    private static Vector<String> all(PodExplanation pod) {
        return place(pod)
                .appendAll(
                        pod.rejected().exists(Rejection::error)
                                ? List.of()
                                : pod.message().stream().toList())
                .appendAll(pod.rejected().reverse().flatMap(PodBlocks::rejection));
    }

    private static Vector<String> place(PodExplanation pod) {
        if (!pod.fits().isEmpty()) {
            return Vector.of("fits " + Phrases.count(pod.fits().size(), "node") + ": "
                    + Phrases.some(pod.fits().toJavaStream()));
        }
        return Vector.ofAll(pod.preempts().stream())
                .map(found -> "would preempt " + Text.someWorkloads(found.victims()) + ", on " + found.node());
    }

    @Override
    public Seq<String> warnings() {
        return explanation.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return explanation.notEvaluated();
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return !explanation.pods().forAll(PodExplanation::hasPlace);
    }
}
