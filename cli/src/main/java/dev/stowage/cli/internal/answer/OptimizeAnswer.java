package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Chart;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.optimize.GroupChange;
import dev.stowage.estimator.optimize.KeptNode;
import dev.stowage.estimator.optimize.Optimization;
import dev.stowage.estimator.optimize.OptimizationStep;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The answer of {@code stowage optimize}, with or without its steps as commands. */
public record OptimizeAnswer(Optimization result, NodeGroups groups, boolean withCommands) implements Answer {
    private static final int KEPT_SHOWN = 20;
    private static final Comparator<KeptNode> MOST_TO_GAIN_FIRST = Comparator.comparing(
                    (KeptNode kept) -> kept.savingIfLifted().orElse(BigDecimal.ZERO))
            .thenComparing(kept -> kept.node().pricePerHour().orElse(BigDecimal.ZERO))
            .reversed();

    @Override
    public String kind() {
        return "Optimization";
    }

    @Override
    public Tree fields() {
        return new Tree()
                .putIf(result.isPriced(), "costBefore", result.costBefore())
                .putIf(result.isPriced(), "costAfter", result.costAfter())
                .putIf(result.isPriced(), "costLowerBound", result.costLowerBound())
                .put("moves", result.moves())
                .put("groups", result.groups().map(OptimizeAnswer::group))
                .put("steps", result.steps().map(this::step))
                .put("kept", result.kept().map(OptimizeAnswer::kept));
    }

    private static Tree group(GroupChange change) {
        return new Tree()
                .put("group", change.group())
                .put("before", side(change.before(), change.costBefore()))
                .put("after", side(change.after(), change.costAfter()));
    }

    private static Tree side(Vector<PricedNode> nodes, Optional<BigDecimal> cost) {
        return new Tree()
                .put("nodes", nodes.size())
                .put("instanceTypes", types(nodes))
                .put("costPerHour", cost);
    }

    private Tree step(OptimizationStep step) {
        return new Tree()
                .put("add", step.added().map(OptimizeAnswer::added))
                .put("moves", step.moves().map(PodTrees::placement))
                .put("remove", step.removed().map(PricedNode::name))
                .put("cordon", step.cordoned())
                .put("rounds", step.rounds())
                .put("savingPerHour", step.savingPerHour())
                .put("notes", step.notes())
                .put("commands", withCommands ? Optional.of(KubectlCommands.of(step, groups)) : Optional.empty());
    }

    private static Tree added(PricedNode node) {
        return new Tree()
                .put("name", node.name())
                .put("group", node.group())
                .put("instanceType", node.instanceType())
                .put("zone", node.zone())
                .put("capacityType", node.capacityType())
                .put("pricePerHour", node.pricePerHour());
    }

    private static Tree kept(KeptNode kept) {
        return new Tree()
                .put("node", kept.node().name())
                .put("pricePerHour", kept.node().pricePerHour())
                .put("reason", Text.camelCase(kept.reasons().head().reason()))
                .put("blockers", kept.reasons().map(Blockers::tree))
                .put("savingIfLifted", kept.savingIfLifted());
    }

    @Override
    public Document document() {
        Document document = new Document(headline());
        if (!result.steps().isEmpty()) {
            String share = Text.percent(
                    result.savingPerHour().doubleValue(), result.costBefore().doubleValue());
            document.note("That is " + share + " less, in "
                            + Phrases.count(result.steps().size(), "step") + " with "
                            + Phrases.count(result.moves(), "move") + ". You can stop after any step"
                            + (result.steps()
                                            .exists(step -> step.savingPerHour().signum() <= 0)
                                    ? ", but some buy nodes that only the next ones pay for."
                                    : "."))
                    .figure(Money.monthly(result.savingPerHour()), Money.CURRENCY + " saved a month")
                    .figure(share, "of the bill")
                    .figure(result.steps().size(), "steps")
                    .figure(Text.count(result.moves()), "evictions");
        }
        Vector<PricedNode> pinned = result.kept().filter(KeptNode::isBlocked).map(KeptNode::node);
        if (result.isPriced() && !pinned.isEmpty()) {
            document.note("The bound includes " + Phrases.count(pinned.size(), "blocked node") + ", at "
                    + Money.monthly(PricedNode.costOf(pinned)) + " a month.");
        }
        Vector<KeptNode> kept = result.kept().sorted(MOST_TO_GAIN_FIRST);
        return document.add(groupTable())
                .section("Steps", stepTable(), Block.list(notes()))
                .onPage("Saving against moves", savingChart())
                .section("Commands, for you to review", Block.code(withCommands ? commands() : Vector.empty()))
                .section("Nodes that stay", keptTable(kept))
                .section(
                        "Why they stay",
                        Blockers.of(kept.take(KEPT_SHOWN), node -> node.node().name(), KeptNode::reasons));
    }

    private String headline() {
        if (!result.isPriced()) {
            return result.kept().isEmpty()
                    ? "The input has no nodes."
                    : "No node has a known price, so no saving can be found.";
        }
        // Rounded down, so that it stays a bound.
        BigDecimal least = result.costLowerBound();
        String bound = "no cluster costs less than "
                + Money.amount(least.setScale(least.compareTo(new BigDecimal("0.1")) < 0 ? 3 : 2, RoundingMode.DOWN))
                + ".";
        return result.steps().isEmpty()
                ? "No step saves anything on " + Money.total(result.costBefore()) + " an hour; " + bound
                : Money.fromTo(result.costBefore(), result.costAfter()) + ", saving "
                        + Money.monthly(result.savingPerHour()) + " a month; " + bound;
    }

    private Table groupTable() {
        Table table =
                new Table("Group", result.steps().isEmpty() ? "Nodes" : "Before", Money.HOURLY, "After", Money.HOURLY);
        result.groups()
                .forEach(change -> table.row(
                        change.group().orElse("(no group)"),
                        counted(change.before()),
                        change.costBefore(),
                        result.steps().isEmpty() ? "" : counted(change.after()),
                        result.steps().isEmpty() ? "" : change.costAfter()));
        return table;
    }

    private Table stepTable() {
        Table table = new Table("Step", "Add", "Remove", "Moves", "Saves/month", Money.HOURLY + " after");
        BigDecimal cost = result.costBefore();
        int number = 0;
        for (OptimizationStep step : result.steps()) {
            cost = cost.subtract(step.savingPerHour());
            table.row(
                    ++number,
                    step.added().isEmpty() ? "" : counted(step.added()),
                    step.removed().size() == 1 ? step.removed().head().name() : counted(step.removed()),
                    step.moves().size(),
                    Money.monthly(step.savingPerHour()),
                    cost);
        }
        return table;
    }

    private Vector<String> notes() {
        Vector<String> notes = result.steps()
                .zipWithIndex()
                .flatMap(step -> step._1.notes().map(note -> "step " + (step._2 + 1) + ": " + note));
        Vector<PodInfo> withLocalData = result.steps()
                .flatMap(OptimizationStep::moves)
                .map(Assignment::pod)
                .filter(pod -> !pod.shape().localVolumes().isEmpty())
                .distinctBy(PodInfo::key);
        return withLocalData.isEmpty()
                ? notes
                : notes.append("pods that leave the data of emptyDir or hostPath volumes behind: "
                        + Text.someWorkloads(withLocalData));
    }

    private Chart savingChart() {
        Vector<Chart.Point> points = Vector.of(new Chart.Point(0, 0));
        BigDecimal saved = BigDecimal.ZERO;
        for (OptimizationStep step : result.steps()) {
            saved = saved.add(step.savingPerHour());
            points = points.append(new Chart.Point(
                    points.last().x() + step.moves().size(),
                    Math.max(0, Math.round(Money.inAMonth(saved).doubleValue()))));
        }
        return Chart.overCount(
                Money.CURRENCY + " saved a month, by pods moved", new Chart.Series("saved a month", false, points));
    }

    private Vector<String> commands() {
        return result.steps()
                .zipWithIndex()
                .flatMap(step -> KubectlCommands.of(step._1, groups)
                        .prepend("# Step " + (step._2 + 1))
                        .prepend(""))
                .drop(1);
    }

    private static Table keptTable(Vector<KeptNode> kept) {
        Table table = new Table("Node", "Type", Money.MONTHLY, "Why", "Lifting it saves/month").limit(KEPT_SHOWN);
        kept.forEach(node -> table.row(
                node.node().name(),
                node.node().instanceType(),
                node.node().pricePerHour().map(Money::monthly),
                node.reasons()
                        .map(Obstacle::reason)
                        .distinct()
                        .map(Text::camelCase)
                        .mkString(", "),
                node.savingIfLifted().map(Money::monthly)));
        return table;
    }

    /** Such as {@code 3 m6i.large}, or {@code 9 nodes of 4 types}. */
    private static String counted(Vector<PricedNode> nodes) {
        SortedMap<String, Integer> types = types(nodes);
        if (types.size() > 2) {
            return nodes.size() + " nodes of " + types.size() + " types";
        }
        return nodes.isEmpty() || nodes.exists(node -> node.instanceType().isEmpty())
                ? Phrases.count(nodes.size(), "node")
                : Vector.ofAll(types.entrySet())
                        .map(type -> type.getValue() + " " + type.getKey())
                        .mkString(", ");
    }

    private static SortedMap<String, Integer> types(Vector<PricedNode> nodes) {
        SortedMap<String, Integer> counts = new TreeMap<>();
        nodes.forEach(node -> node.instanceType().ifPresent(type -> counts.merge(type, 1, Integer::sum)));
        return counts;
    }

    @Override
    public Seq<String> assumptions() {
        return result.assumesNoBudgets() ? Vector.of(Blockers.NO_BUDGETS) : Vector.empty();
    }

    @Override
    public Seq<String> warnings() {
        return result.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return result.notEvaluated();
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return result.leavesPodsPending();
    }
}
