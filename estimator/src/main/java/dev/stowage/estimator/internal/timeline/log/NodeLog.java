package dev.stowage.estimator.internal.timeline.log;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.NewNodeNames;
import dev.stowage.estimator.internal.autoscaler.ScalingView.Order;
import dev.stowage.estimator.timeline.NodeHistory;
import dev.stowage.snapshot.model.NodeSpec;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The node groups as they stand, the nodes on their way, and what each node has cost since it was ordered. */
public final class NodeLog {
    private static final BigDecimal MILLIS_PER_HOUR = BigDecimal.valueOf(3_600_000);

    private static final class Account {
        final Duration since;
        final NodeHistory.Origin origin;
        NodeSpec node;
        Optional<String> group = Optional.empty();
        Optional<Duration> readyAt = Optional.empty();
        Optional<Duration> removedAt = Optional.empty();
        Optional<BigDecimal> price = Optional.empty();
        Duration billedUntil;

        /** The sum of prices times milliseconds; empty once any time has gone by without a price. */
        Optional<BigDecimal> billed = Optional.of(BigDecimal.ZERO);

        Account(NodeSpec node, NodeHistory.Origin origin, Duration since) {
            this.node = node;
            this.origin = origin;
            this.since = since;
            billedUntil = since;
        }

        void billUntil(Duration time) {
            BigDecimal millis = BigDecimal.valueOf(time.minus(billedUntil).toMillis());
            if (millis.signum() > 0) {
                billed = billed.flatMap(sum -> price.map(perHour -> sum.add(perHour.multiply(millis))));
            }
            billedUntil = time;
        }
    }

    private final Agenda agenda;
    private final List<Account> accounts = new ArrayList<>();
    private final Map<String, Account> open = new HashMap<>();
    private final Set<String> namesUsed = new HashSet<>();
    private final Map<String, Order> starting = new LinkedHashMap<>();
    private final NewNodeNames freeNames = new NewNodeNames(namesUsed::contains);
    private @Nullable NodeGroups groups;

    public NodeLog(Agenda agenda) {
        this.agenda = agenda;
    }

    public NodeGroups groups() {
        return requireNonNull(groups);
    }

    /** From now on, nodes cost what these groups say. */
    public void regroup(NodeGroups changed) {
        groups = changed;
        open.values().forEach(this::reprice);
    }

    /** A node whose group has been deleted goes on at its last price. */
    private void reprice(Account account) {
        account.billUntil(agenda.now());
        Optional<NodeGroup> group = groups().groupOf(account.node);
        if (group.isPresent() || account.group.isEmpty()) {
            account.group = group.map(NodeGroup::name);
            account.price = groups().priceOf(account.node);
        }
    }

    /** Returns the new node's name, which no node has had. */
    public String order(Offering offering) {
        String name = freeNames.next(offering.group().name());
        starting.put(name, new Order(name, offering, agenda.instant(), false));
        reprice(enter(offering.template().emptyNode(name).spec(), NodeHistory.Origin.AUTOSCALER));
        return name;
    }

    public void adopt(NodeSpec node) {
        enter(node, NodeHistory.Origin.INPUT);
        join(node);
    }

    /** The node is in the cluster now, as new or changed. */
    public void join(NodeSpec node) {
        Account account =
                Objects.requireNonNullElseGet(open.get(node.name()), () -> enter(node, NodeHistory.Origin.TIMELINE));
        starting.remove(node.name());
        account.node = node;
        account.readyAt = account.readyAt.or(() -> Optional.of(agenda.now()));
        reprice(account);
    }

    private Account enter(NodeSpec node, NodeHistory.Origin origin) {
        Account account = new Account(node, origin, agenda.now());
        accounts.add(account);
        open.put(node.name(), account);
        namesUsed.add(node.name());
        return account;
    }

    /** Tells whether there was such a node. */
    public boolean leave(String name) {
        starting.remove(name);
        Account account = open.remove(name);
        if (account != null) {
            account.removedAt = Optional.of(agenda.now());
        }
        return account != null;
    }

    /** How many nodes the group has, with those on their way. */
    public int sizeOf(String group) {
        return (int) open.values().stream()
                .filter(account -> account.group.equals(Optional.of(group)))
                .count();
    }

    public boolean isStarting(String name) {
        return starting.containsKey(name);
    }

    public Collection<Order> starting() {
        return starting.values();
    }

    /** Bills every node up to the end of the run. */
    public Vector<NodeHistory> histories(Duration end) {
        return Vector.ofAll(accounts).map(account -> {
            Duration until = account.removedAt.orElse(end);
            account.billUntil(until);
            return new NodeHistory(
                    account.node.name(),
                    account.group,
                    account.origin,
                    account.since,
                    account.readyAt,
                    account.removedAt,
                    until.minus(account.since),
                    account.price.isEmpty() ? Optional.empty() : account.billed.map(NodeLog::perHour));
        });
    }

    public static BigDecimal perHour(BigDecimal perMillisecond) {
        return perMillisecond.divide(MILLIS_PER_HOUR, 10, RoundingMode.HALF_UP);
    }
}
