package dev.stowage.estimator.internal.autoscaler;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.internal.autoscaler.Promises.Promise;
import dev.stowage.estimator.internal.autoscaler.Promises.Target;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision.Failure;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision.Growth;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision.Purchase;
import dev.stowage.estimator.internal.autoscaler.ScalingView.Order;
import dev.stowage.estimator.internal.machines.StartingNodes;
import dev.stowage.estimator.internal.offerings.AllLimits;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One look's scale-up: plans for the pending pods, with the nodes on their way counted in, and gives up those that are overdue. Used once. */
final class Growing {
    /**
     * What the last look knew.
     *
     * @param orders the names of all orders, to tell the new ones by
     * @param awaited those that were not up yet. A node that was up once is never given up as failing to start
     * @param lost those that were to be given up
     * @param hopeless the pods for which no new node would help, given the {@code choice}
     */
    record Memory(
            Promises promises,
            Set<String> orders,
            Set<String> awaited,
            Set<String> lost,
            Set<ObjectKey> hopeless,
            Choice choice,
            Waves waves) {
        static final Memory EMPTY = new Memory(
                Promises.NONE,
                Set.of(),
                Set.of(),
                Set.of(),
                Set.of(),
                new Choice(Vector.empty(), Set.of()),
                Waves.NONE);
    }

    /** What a plan can choose from. */
    record Choice(Vector<NodeGroup> groups, Set<String> backedOff) {}

    /**
     * The pods of a plan that has more than one wave. Only its first is bought. While any of these pods waits for a place that it
     * was promised, the scheduler has not settled, and the others are not planned for. Then the next wave is the first of a new plan.
     *
     * @param until ends the wait if the scheduler never binds a pod that seems to fit
     */
    record Waves(Set<ObjectKey> pods, Instant until) {
        static final Waves NONE = new Waves(Set.of(), Instant.MIN);
    }

    /** A plan, the orders that it takes besides those already made, and where it puts the pods. */
    private record Attempt(Plan plan, Vector<Purchase> purchases, Vector<Promise> promises) {}

    private final Settings settings;
    private final ScalingView view;
    private final Memory before;
    private final Choice choice;
    private final Instant now;
    private final Lazy<ClusterSnapshot> lazySnapshot;
    private final Map<ObjectKey, PodInfo> pending = new LinkedHashMap<>();
    private final Set<ObjectKey> hopeless = new HashSet<>();
    private Promises promises = Promises.NONE;
    private Waves waves = Waves.NONE;
    private Vector<String> starting = Vector.empty();
    private Vector<Order> awaited = Vector.empty();

    Growing(Settings settings, ScalingView view, Memory before, Set<String> backedOff, Instant now) {
        this.settings = settings;
        this.view = view;
        this.before = before;
        this.now = now;
        choice = new Choice(view.groups().all(), backedOff);
        lazySnapshot = Lazy.of(view.cluster()::snapshot);
        view.cluster().pendingPods().forEach(pod -> pending.put(pod.key(), pod));
    }

    Growth decide() {
        Vector<Order> orders =
                view.orders().sorted(Comparator.comparing(Order::at).thenComparing(Order::node));
        Optional<Attempt> attempt =
                pending.isEmpty() ? Optional.empty() : lazySnapshot.get().tryOut(() -> placePods(orders));
        awaited = orders.filter(this::isAwaited);
        return new Growth(
                attempt.map(Attempt::purchases).orElse(Vector.empty()),
                awaited.filter(this::isLost).map(this::failureOf),
                attempt.map(Attempt::plan),
                starting,
                countUnplaced());
    }

    private int countUnplaced() {
        Set<ObjectKey> promised = promises.pods();
        return (int) pending.keySet().stream()
                .filter(pod -> !promised.contains(pod) && !waves.pods.contains(pod))
                .count();
    }

    Memory memory() {
        return new Memory(
                promises,
                view.orders().map(Order::node).toJavaSet(),
                awaited.map(Order::node).toJavaSet(),
                awaited.filter(this::isLost).map(Order::node).toJavaSet(),
                hopeless,
                choice,
                waves);
    }

    Stream<Instant> deadlines() {
        return Stream.concat(
                awaited.toJavaStream().map(this::deadlineOf),
                Stream.of(waves.until).filter(now::isBefore));
    }

    // Orders

    private Optional<NodeInfo> nodeOf(Order order) {
        return lazySnapshot.get().getNodeInfo(order.node());
    }

    private boolean isAwaited(Order order) {
        return nodeOf(order)
                .map(node -> (!node.spec().ready() || starting.contains(node.name()))
                        && (before.awaited.contains(node.name()) || !before.orders.contains(node.name()))
                        && (before.awaited.contains(node.name()) || now.isBefore(deadlineOf(order))))
                .orElse(true);
    }

    private Instant deadlineOf(Order order) {
        return order.at().plus(settings.provisionTime());
    }

    private boolean isLost(Order order) {
        return order.hasFailed() || !now.isBefore(deadlineOf(order));
    }

    private Failure failureOf(Order order) {
        return new Failure(
                order.node(),
                order.offering().group().name(),
                order.hasFailed()
                        ? order.node() + " has failed"
                        : order.node() + " is not usable " + Durations.format(settings.provisionTime())
                                + " after it was asked for",
                !before.lost.contains(order.node()));
    }

    /** A lost machine still counts at the look that gives it up, so that its pods are planned for once its group is backed off. */
    private boolean isOnItsWay(Order order) {
        return nodeOf(order).isEmpty() && !before.lost.contains(order.node());
    }

    private void addNodes(Vector<Order> orders) {
        orders.forEach(order -> order.offering().template().addTo(lazySnapshot.get(), settings.runner(), order.node()));
    }

    // Plans

    /** Empty if no pod needs a plan. */
    private Optional<Attempt> placePods(Vector<Order> orders) {
        ClusterSnapshot snapshot = lazySnapshot.get();
        Vector<Order> onTheirWay = orders.filter(this::isOnItsWay);
        starting = StartingNodes.complete(snapshot, choice.groups, pending.values(), settings);
        Set<String> coming = onTheirWay.map(Order::node).toJavaSet();
        promises = before.promises.renamed(
                name -> coming.contains(name) || snapshot.getNodeInfo(name).isPresent(),
                orders.filter(order -> !before.orders.contains(order.node())));
        Set<String> claimed = promises.nodes();
        addNodes(onTheirWay.filter(order -> claimed.contains(order.node())));
        promises = promises.keptIn(snapshot, pending, settings.runner());

        if (now.isBefore(before.waves.until) && promises.pods().stream().anyMatch(before.waves.pods::contains)) {
            waves = before.waves;
        }
        List<PodInfo> pods = podsToPlan();
        if (pods.isEmpty()) {
            return Optional.empty();
        }
        Attempt attempt =
                cheapestAttempt(pods, onTheirWay, onTheirWay.filter(order -> !claimed.contains(order.node())));
        promises = new Promises(promises.all().appendAll(attempt.promises));
        if (attempt.plan.scaleUps().flatMap(ScaleUp::newNodes).exists(node -> node.wave() > 1)) {
            waves = new Waves(
                    attempt.plan
                            .placements()
                            .map(placement -> placement.pod().key())
                            .appendAll(waves.pods)
                            .toJavaSet(),
                    now.plus(settings.provisionTime()));
        }
        attempt.plan
                .unplaced()
                .filter(entry -> entry.cause() == Unplaced.Cause.NEVER_FITS)
                .flatMap(Unplaced::pods)
                .forEach(pod -> hopeless.add(pod.key()));
        attempt.plan.notEvaluated().forEach(entry -> hopeless.add(entry.pod().key()));
        return Optional.of(attempt);
    }

    private List<PodInfo> podsToPlan() {
        if (choice.equals(before.choice)) {
            before.hopeless.stream().filter(view.unwoken()::contains).forEach(hopeless::add);
        }
        Set<ObjectKey> promised = promises.pods();
        return pending.values().stream()
                .filter(pod -> !promised.contains(pod.key())
                        && !hopeless.contains(pod.key())
                        && !waves.pods.contains(pod.key()))
                .toList();
    }

    /**
     * After a crash, orders are on their way that no pod is promised to. Filled one after another, they may not hold the pods that
     * they were bought for. The plan that bought them does, and is found again by planning as if they had not been made.
     */
    private Attempt cheapestAttempt(List<PodInfo> pods, Vector<Order> onTheirWay, Vector<Order> unclaimed) {
        Attempt filling = lazySnapshot.get().tryOut(() -> {
            addNodes(unclaimed);
            return attempt(pods, onTheirWay, new ArrayList<>());
        });
        if (filling.purchases.isEmpty() || unclaimed.isEmpty()) {
            return filling;
        }
        List<Target> unused = new ArrayList<>(unclaimed.map(Target::of).toJavaList());
        Attempt repeated = attempt(pods, onTheirWay, unused);
        boolean isBetter = unused.isEmpty()
                && repeated.purchases.size() < filling.purchases.size()
                && repeated.plan.placements().size()
                        >= filling.plan.placements().size();
        return isBetter ? repeated : filling;
    }

    /** Takes out of {@code madeAlready} the orders that stand for new nodes of the plan. */
    private Attempt attempt(List<PodInfo> pods, Vector<Order> onTheirWay, List<Target> madeAlready) {
        Plan plan = planner().plan(view.cluster(), lazySnapshot.get(), pods, choice.groups);
        Map<String, Target> targets = new HashMap<>();
        onTheirWay.forEach(order -> targets.put(order.node(), Target.of(order)));
        List<Purchase> purchases = new ArrayList<>();
        Set<String> later = new HashSet<>();
        for (NewNode node : plan.scaleUps().flatMap(ScaleUp::newNodes)) {
            if (node.wave() > 1) {
                later.add(node.name());
                continue;
            }
            Optional<Target> made = Promises.take(madeAlready, Promises.kindOf(node.offering()));
            if (made.isEmpty()) {
                purchases.add(new Purchase(node.offering(), node.pods()));
            }
            targets.put(node.name(), made.orElse(Target.purchase(purchases.size(), node.offering())));
        }
        return new Attempt(
                plan,
                Vector.ofAll(purchases),
                plan.placements()
                        .reject(placement -> later.contains(placement.node()))
                        .map(placement -> new Promise(
                                placement.pod().key(),
                                targets.getOrDefault(placement.node(), Target.joined(placement.node())))));
    }

    /** A limit on one scale-up counts the planned nodes, and those of earlier scale-ups must not be among them. */
    private Planner planner() {
        if (choice.backedOff.isEmpty()
                && AllLimits.partsOf(settings.limiter()).findAny().isEmpty()) {
            return new Planner(settings);
        }
        Set<String> earlier = lazySnapshot.get().listNodeInfos().stream()
                .filter(node -> node.spec().planned())
                .map(NodeInfo::name)
                .collect(Collectors.toSet());
        Limiter limits = (group, nodes) -> {
            if (choice.backedOff.contains(group.name())) {
                return Optional.of(new Limiter.Room(0, "group " + group.name() + " is backed off after a failure"));
            }
            return settings.limiter()
                    .roomFor(
                            group,
                            nodes.stream()
                                    .map(node -> earlier.contains(node.name()) ? asExisting(node) : node)
                                    .toList());
        };
        return new Planner(settings.withoutLimits().withLimiter(limits));
    }

    private static NodeInfo asExisting(NodeInfo node) {
        return node.withSpec(node.spec().toBuilder().planned(false).build());
    }
}
