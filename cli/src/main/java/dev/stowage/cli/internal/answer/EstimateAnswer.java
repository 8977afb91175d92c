package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.Estimate;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.Unplaced;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Map;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Optional;

/** The answer of {@code stowage estimate}, for so many pending pods. Its document has the best few groups unless {@code showsAll}. */
public record EstimateAnswer(Estimate estimate, int groupCount, int pending, Strategy strategy, boolean showsAll)
        implements Answer {
    public static final int FEW_GROUPS = 8;

    @Override
    public String kind() {
        return "Estimate";
    }

    @Override
    public Tree fields() {
        // Hundreds of groups may have a million nodes between them, so each group's tree is made as it is written.
        Iterable<Tree> groups = () -> estimate.groups().iterator().map(EstimateAnswer::group);
        return new Tree()
                .put("strategy", Text.flagValue(strategy))
                .put("fitOnExisting", estimate.fitOnExisting().map(PodTrees::placement))
                .put("groups", groups)
                .put("gated", estimate.gated().map(PodTrees::gated));
    }

    private static Tree group(GroupEstimate group) {
        Vector<DeviceCount> devices = new NodeUse(group.newNodes()).devices();
        return new Tree()
                .put("group", group.group().name())
                .put("nodes", group.nodes())
                .put("lowerBound", group.lowerBound())
                .put("gap", group.nodes() - group.lowerBound())
                .put("placed", group.placed())
                .put("costPerHour", group.costPerHour())
                .putIf(!devices.isEmpty(), "devices", PodTrees.devices(devices))
                .put("newNodes", group.newNodes().map(PodTrees::newNode))
                .put("thenOnExisting", group.thenOnExisting().map(PodTrees::placement))
                .put("unplaced", group.unplaced().map(PodTrees::unplaced));
    }

    @Override
    public Document document() {
        Vector<GroupEstimate> ranked =
                asking() == 0 ? Vector.empty() : estimate.groups().sorted(GroupEstimate.BEST_FIRST);
        Vector<GroupEstimate> groups = showsAll ? ranked : ranked.take(FEW_GROUPS);
        Document document = new Document(headline(groups))
                .note(summary())
                .figure(pending, "pending pods")
                .figure(estimate.fitOnExisting().size(), "fit existing nodes")
                .figure(asking(), "need a new node")
                .add(table(groups));
        if (!groups.isEmpty() && groups.size() < groupCount) {
            document.note("These are the best " + groups.size() + " of " + groupCount
                    + " groups; --all-groups shows the others.");
        }
        if (strategy == Strategy.TIGHT) {
            document.add(Block.list(groups.filter(group -> group.nodes() > 0).map(EstimateAnswer::gap)));
        }
        groups.forEachWithIndex((group, rank) -> {
            String title = "New nodes of " + group.group().name();
            NodeChart nodes = NodeChart.of(new NodeUse(group.newNodes()).cards());
            if (rank == 0) {
                document.section(title, nodes);
            } else {
                document.folded(title, nodes);
            }
            document.section("Unplaced in " + group.group().name(), PodBlocks.unplaced(group.unplaced()));
        });
        return document.section(PodBlocks.GATED, PodBlocks.gated(estimate.gated()));
    }

    /** How many pods ask for a new node. */
    private int asking() {
        return pending
                - estimate.fitOnExisting().size()
                - estimate.notEvaluated().size();
    }

    private String headline(Vector<GroupEstimate> bestFirst) {
        if (asking() == 0) {
            return estimate.notEvaluated().isEmpty()
                    ? "No new node is needed."
                    : "No new node is needed for the pods that could be evaluated.";
        }
        String pods = Phrases.count(asking(), "waiting pod");
        if (bestFirst.isEmpty() || bestFirst.head().placed() == 0) {
            return "No group places any of the " + pods + ".";
        }
        GroupEstimate best = bestFirst.head();
        return Phrases.count(best.nodes(), "node") + " of " + best.group().name() + " would fit " + best.placed()
                + " of " + pods
                + best.costPerHour().map(cost -> ", for " + Money.perHour(cost)).orElse("") + ".";
    }

    private String summary() {
        if (pending == 0) {
            return "No pod is pending. Ask what would happen with --scale, or add a manifest.";
        }
        return Phrases.count(pending, "pending pod") + ": room for "
                + estimate.fitOnExisting().size()
                + " on existing nodes" + (asking() == 0 ? "." : ", " + asking() + " left for new nodes.")
                + (asking() > 0 && estimate.groups().size() > 1 ? " Each group is taken alone; plan mixes them." : "");
    }

    private static String gap(GroupEstimate group) {
        return group.group().name() + ": " + Phrases.count(group.nodes(), "node") + "; no packing has fewer"
                + (group.lowerBound() == group.nodes() ? "." : " than " + group.lowerBound() + ".");
    }

    private Table table(Vector<GroupEstimate> bestFirst) {
        Table table = new Table(
                "Group",
                "Type",
                "New nodes",
                "At least",
                "Placed",
                "Unplaced",
                "Not evaluated",
                "CPU",
                "Memory",
                Money.HOURLY,
                Money.MONTHLY,
                "Devices used",
                "Zones");
        bestFirst.forEachWithIndex((group, rank) -> {
            NodeUse use = new NodeUse(group.newNodes());
            table.row(
                    group.group().name(),
                    use.types(),
                    group.nodes(),
                    group.lowerBound(),
                    Table.bar(group.placed(), group.placed(), asking()),
                    group.unplaced().flatMap(Unplaced::pods).size(),
                    group.notEvaluated().isEmpty() ? "" : group.notEvaluated().size(),
                    use.percentOf(Resources.CPU),
                    use.percentOf(Resources.MEMORY),
                    group.costPerHour(),
                    group.costPerHour().map(Money::monthly),
                    use.accelerators(),
                    group.group().offerings().size() > 1 ? use.zones() : "");
            if (rank == 0 && group.placed() > 0) {
                table.highlight();
            }
        });
        return table;
    }

    @Override
    public Optional<Seq<PodInfo>> placedPods() {
        return Optional.of(estimate.groups()
                .sorted(GroupEstimate.BEST_FIRST)
                .take(1)
                .flatMap(GroupEstimate::placements)
                .appendAll(estimate.fitOnExisting())
                .map(Assignment::pod));
    }

    @Override
    public Seq<String> warnings() {
        return estimate.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return estimate.notEvaluated();
    }

    @Override
    public Map<String, Seq<NotEvaluated>> notEvaluatedByGroup() {
        return estimate.groups().toLinkedMap(group -> group.group().name(), GroupEstimate::notEvaluated);
    }

    /** Groups are alternatives, so a pod counts as placed if any of them places it. */
    @Override
    public boolean leavesPodsUnplaced() {
        return estimate.fitOnExisting().size()
                        + estimate.groups()
                                .flatMap(GroupEstimate::placements)
                                .map(placement -> placement.pod().key())
                                .toJavaSet()
                                .size()
                < pending;
    }
}
