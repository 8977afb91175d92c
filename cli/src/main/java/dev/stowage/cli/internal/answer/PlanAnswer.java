package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Preemption;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The answer of {@code stowage plan}, for so many pending pods. */
public record PlanAnswer(Plan plan, int pending) implements Answer {
    private static final int MOST_PREEMPTIONS_SHOWN = 20;

    @Override
    public String kind() {
        return "Plan";
    }

    @Override
    public Tree fields() {
        return new Tree()
                .put("nodes", plan.nodes())
                .put("waves", plan.waves())
                .put("costPerHour", cost())
                .put("packedNodes", plan.packedNodes().size())
                .put("packedCostPerHour", packedCost())
                .put("costLowerBound", plan.costLowerBound())
                .put("scaleUps", plan.scaleUps().map(PlanAnswer::scaleUp))
                .put("fitOnExisting", plan.fitOnExisting().map(PodTrees::placement))
                .put("preemptions", plan.preemptions().map(PlanAnswer::preemption))
                .put("upcomingNodes", plan.upcomingNodes())
                .put("unplaced", plan.unplaced().map(PodTrees::unplaced))
                .put("gated", plan.gated().map(PodTrees::gated));
    }

    private Optional<BigDecimal> cost() {
        return plan.nodes() > 0 ? plan.costPerHour() : Optional.empty();
    }

    private Optional<BigDecimal> packedCost() {
        return plan.packedNodes().isEmpty() ? Optional.empty() : NewNode.costPerHour(plan.packedNodes());
    }

    private static Tree scaleUp(ScaleUp scaleUp) {
        return new Tree()
                .put("group", scaleUp.group().name())
                .put("nodes", scaleUp.nodes())
                .put("costPerHour", scaleUp.costPerHour())
                .put("newNodes", scaleUp.newNodes().map(PodTrees::newNodeInWave));
    }

    private static Tree preemption(Preemption preemption) {
        return new Tree()
                .put("pod", preemption.pod())
                .put("node", preemption.node())
                .put("victims", preemption.victims());
    }

    @Override
    public Document document() {
        NodeUse use = new NodeUse(plan.scaleUps().flatMap(ScaleUp::newNodes));
        Document document = new Document(headline())
                .figure(onNewNodes(), "pods on new nodes")
                .figure(plan.fitOnExisting().size(), "on existing nodes")
                .trouble(unplaced(), "unplaced");
        plan.costLowerBound()
                .ifPresent(bound ->
                        document.note("No nodes for these pods cost less than " + Money.total(bound) + " an hour."));
        if (plan.nodes() > 0) {
            document.figure(use.percentOf(Resources.CPU), "of new CPU used")
                    .figure(use.percentOf(Resources.MEMORY), "of new memory used")
                    .add(use.table())
                    .section("Waves, each once the scheduler has settled on the one before", waves())
                    .onPage("Against a packing on each group alone", comparison())
                    .section("New nodes", NodeChart.of(use.cards()));
        }
        document.note(summary());
        int spare = plan.scaleUps()
                .flatMap(ScaleUp::newNodes)
                .count(node -> node.pods().isEmpty());
        if (spare > 0) {
            document.note("The plan has " + Phrases.count(spare, "spare node")
                    + ", for pods that the scheduler strands if it meets them in another order.");
        }
        return document.section("Preemptions", preemptions())
                .section("Unplaced", PodBlocks.unplaced(plan.unplaced()))
                .section(PodBlocks.GATED, PodBlocks.gated(plan.gated()));
    }

    private String headline() {
        if (plan.nodes() > 0) {
            return "Add " + Phrases.count(plan.nodes(), "node")
                    + (plan.waves() > 1 ? " in " + plan.waves() + " waves" : "")
                    + cost().map(cost -> " for " + Money.perHour(cost)).orElse("") + againstPacking() + ".";
        }
        if (!plan.notEvaluated().isEmpty()) {
            return "No node is added for the pods that could be evaluated.";
        }
        if (plan.unplaced().exists(entry -> entry.cause() == Unplaced.Cause.LIMIT_REACHED)) {
            return "A limit forbids the nodes that would help.";
        }
        return plan.unplaced().isEmpty() ? "No new node is needed." : "No node that can be added would help.";
    }

    /** What the scheduler's habits cost. */
    private String againstPacking() {
        int nodes = plan.packedNodes().size();
        boolean cheaper = packedCost()
                .flatMap(packed -> cost().map(cost -> packed.compareTo(cost) < 0))
                .orElse(nodes < plan.nodes());
        return cheaper
                ? "; a perfect packing needs " + (nodes == 0 ? "none" : nodes)
                        + packedCost().map(cost -> " for " + Money.total(cost)).orElse("")
                : "";
    }

    private Table waves() {
        Table table = new Table("Wave", "New nodes", "Pods", "Which");
        Vector<NewNode> all = plan.scaleUps().flatMap(ScaleUp::newNodes);
        Set<NodeGroup> mixed = plan.scaleUps()
                .filter(scaleUp -> scaleUp.newNodes()
                                .distinctBy(node -> node.offering().instanceType())
                                .size()
                        > 1)
                .map(ScaleUp::group)
                .toJavaSet();
        Function<NewNode, String> nameOf = node -> node.offering()
                .instanceType()
                .filter(type -> mixed.contains(node.offering().group()))
                .orElse(node.offering().group().name());
        for (int number : plan.waves() > 1 ? Vector.rangeClosed(1, plan.waves()) : Vector.<Integer>empty()) {
            Vector<NewNode> wave = all.filter(node -> node.wave() == number);
            table.row(
                    number,
                    wave.size(),
                    wave.flatMap(NewNode::pods).size(),
                    wave.groupBy(nameOf)
                            .map(same -> same._2.size() + " " + same._1)
                            .mkString(", "));
        }
        return table;
    }

    private Table preemptions() {
        Table table = new Table("Pod", "Node", "Evicts");
        plan.preemptions()
                .forEach(entry -> table.row(
                        entry.pod().toString(),
                        entry.node(),
                        Phrases.some(entry.victims().toJavaStream())));
        return table.limit(MOST_PREEMPTIONS_SHOWN);
    }

    /** The pods that victims' controllers create, which the plan accounts for besides the pending ones. */
    private int replacements() {
        Set<ObjectKey> victims = plan.preemptions()
                .flatMap(Preemption::victims)
                .map(PodInfo::key)
                .toJavaSet();
        return plan.placements()
                .map(Assignment::pod)
                .appendAll(plan.unplaced().flatMap(Unplaced::pods))
                .appendAll(plan.notEvaluated().map(NotEvaluated::pod))
                .count(pod -> victims.contains(pod.key()));
    }

    private String summary() {
        if (pending == 0) {
            return "No pod is pending. Ask what would happen with --scale or --lose-nodes, or add a manifest.";
        }
        int replacements = replacements();
        return Phrases.count(pending, "pending pod")
                + (replacements == 0
                        ? ""
                        : " and " + Phrases.count(replacements, "replacement") + " for preempted ones")
                + ": "
                + plan.fitOnExisting().size() + " on existing nodes, "
                + onNewNodes() + " on new nodes, " + unplaced() + " unplaced.";
    }

    private int unplaced() {
        return plan.unplaced().map(entry -> entry.pods().size()).sum().intValue();
    }

    private int onNewNodes() {
        return plan.placements().size() - plan.fitOnExisting().size();
    }

    private Table comparison() {
        Vector<GroupEstimate> alone = plan.alone()
                .filter(group -> group.placed() > 0)
                .sorted(GroupEstimate.BEST_FIRST)
                .take(EstimateAnswer.FEW_GROUPS);
        int mostPods = alone.map(GroupEstimate::placed).fold(onNewNodes() + unplaced(), Math::max);
        Table table = new Table("Nodes", "Pods placed, of " + mostPods, "New nodes", Money.HOURLY);
        if (alone.size() > 1) {
            table.row("This plan", Table.bar(onNewNodes(), onNewNodes(), mostPods), plan.nodes(), cost())
                    .highlight();
            alone.forEach(group -> table.row(
                    "only " + group.group().name(),
                    Table.bar(group.placed(), group.placed(), mostPods),
                    group.nodes(),
                    group.costPerHour()));
        }
        return table;
    }

    @Override
    public Optional<Seq<PodInfo>> placedPods() {
        return Optional.of(plan.placements().map(Assignment::pod));
    }

    @Override
    public Seq<String> warnings() {
        return plan.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return plan.notEvaluated();
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return plan.placements().size() < pending + replacements();
    }
}
