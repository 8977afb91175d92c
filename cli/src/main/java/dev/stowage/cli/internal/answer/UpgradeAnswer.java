package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.upgrade.NodeUpgrade;
import dev.stowage.estimator.upgrade.Upgrade;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;

/** The answer of {@code stowage upgrade}. */
public record UpgradeAnswer(Upgrade upgrade) implements Answer {
    @Override
    public String kind() {
        return "Upgrade";
    }

    @Override
    public Tree fields() {
        return new Tree()
                .put("finishes", upgrade.finishes())
                .put("extraNodes", upgrade.extraNodes())
                .put("nodes", upgrade.nodes().map(UpgradeAnswer::node))
                .put("pendingPlaced", upgrade.pendingPlaced())
                .put("leftPending", upgrade.leftPending());
    }

    private static Tree node(NodeUpgrade node) {
        return new Tree()
                .put("node", node.name())
                .put("replacement", node.replacement())
                .put("rounds", node.rounds().size())
                .put("evictions", node.rounds())
                .put("moves", node.moves().map(PodTrees::placement))
                .put("waiting", node.waiting())
                .put("blockers", node.blockers().map(Blockers::tree));
    }

    @Override
    public Document document() {
        Vector<NodeUpgrade> blocked =
                upgrade.nodes().filter(node -> !node.blockers().isEmpty());
        Document document = new Document(headline(blocked))
                .figure(upgrade.nodes().size(), "nodes replaced")
                .figure(rounds(), "rounds of evictions")
                .figure(upgrade.extraNodes(), "extra nodes")
                .trouble(blocked.size(), "blocked");
        if (!upgrade.leftPending().isEmpty()) {
            document.caveat("It leaves " + Phrases.count(upgrade.leftPending().size(), "pod") + " without room.");
        }
        if (!upgrade.pendingPlaced().isEmpty()) {
            document.note(
                    "Room goes to " + Phrases.count(upgrade.pendingPlaced().size(), "pending pod")
                            + " on the way. To leave more for the evicted pods, add nodes first.");
        }
        blocked.find(UpgradeAnswer::hangs)
                .filter(first -> !first.equals(upgrade.nodes().last()))
                .forEach(first -> document.note(
                        "The nodes after " + first.name() + " are judged as if the pods in the way had been deleted."));
        Vector<PodInfo> delayed = upgrade.nodes()
                .flatMap(node -> node.waiting()
                        .filter(pod ->
                                node.moves().exists(move -> move.pod().key().equals(pod.key()))))
                .distinctBy(PodInfo::key);
        return document.add(table())
                .section("In the way", Blockers.of(blocked, NodeUpgrade::name, NodeUpgrade::blockers))
                .section("Down until a later node has room", Block.list(Text.workloads(delayed)))
                .section(
                        "Without room at the end, until a node is added",
                        Block.list(Text.workloads(upgrade.leftPending())));
    }

    private String headline(Vector<NodeUpgrade> blocked) {
        String subject = "The upgrade of " + Phrases.count(upgrade.nodes().size(), "node");
        if (blocked.isEmpty()) {
            return subject + " finishes in " + Phrases.count(rounds(), "round") + " of evictions, with "
                    + Phrases.count(upgrade.extraNodes(), "extra node") + ".";
        }
        return blocked.find(UpgradeAnswer::hangs)
                .map(node -> subject + " does not finish: it is blocked at " + node.name() + ".")
                .getOrElse(subject + " may not finish: there is no answer for "
                        + blocked.head().name() + ".");
    }

    private static boolean hangs(NodeUpgrade node) {
        return !node.blockers().forAll(Blockers::isDoubt);
    }

    private int rounds() {
        return upgrade.nodes().flatMap(NodeUpgrade::rounds).size();
    }

    private Table table() {
        Table table = new Table("Node", "Replaced by", "Evictions", "Rounds", "Blocked by");
        for (NodeUpgrade node : upgrade.nodes()) {
            table.row(
                    node.name(),
                    node.replacement(),
                    node.rounds().flatMap(round -> round).size(),
                    node.rounds().size(),
                    node.blockers().isEmpty() ? "" : Blockers.summary(node.blockers()));
        }
        return table;
    }

    @Override
    public Seq<String> assumptions() {
        return upgrade.assumesNoBudgets() ? Vector.of(Blockers.NO_BUDGETS) : Vector.empty();
    }

    @Override
    public Seq<String> warnings() {
        return upgrade.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return upgrade.notEvaluated();
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return !upgrade.finishes() || !upgrade.leftPending().isEmpty();
    }
}
