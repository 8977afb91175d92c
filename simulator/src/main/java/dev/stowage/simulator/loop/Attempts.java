package dev.stowage.simulator.loop;

import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.simulator.loop.SchedulerRun.Bound;
import dev.stowage.simulator.loop.SchedulerRun.Evictions;
import dev.stowage.simulator.loop.SchedulerRun.Settled;
import dev.stowage.simulator.loop.SchedulerRun.Stranded;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of one {@link SchedulerRun#play}: passes over the queue, until one binds nothing. */
final class Attempts {
    /** Why a class of pods failed, and how many pods had been bound by then. */
    private record Failure(Placement placement, boolean lasting, int bindings) {}

    private final ClusterSnapshot snapshot;
    private final Supplier<List<NodeInfo>> listing;
    private final Predicate<NodeInfo> candidates;
    private final SchedulerConfiguration configuration;
    private final PodScheduler scheduler;
    private final PreemptionSearch preemption;
    private final @Nullable Evictions evictions;

    private final Map<ObjectKey, Bound> bound = new LinkedHashMap<>();
    private final Map<ObjectKey, PodClass> classes = new HashMap<>();
    private final Map<PodClass, Failure> failures = new HashMap<>();
    private final Map<PodClass, BitSet> barred = new HashMap<>();
    private List<NodeInfo> nodes;
    private int bindings;

    /** The listing gives a new list of the nodes to search, as the snapshot has them then. */
    Attempts(
            ClusterSnapshot snapshot,
            Supplier<List<NodeInfo>> listing,
            Predicate<NodeInfo> candidates,
            SchedulerConfiguration configuration,
            PodScheduler scheduler,
            @Nullable Evictions evictions) {
        this.snapshot = snapshot;
        this.listing = listing;
        this.candidates = candidates;
        this.configuration = configuration;
        this.scheduler = scheduler;
        this.evictions = evictions;
        preemption = new PreemptionSearch(configuration, snapshot);
        nodes = listing.get();
    }

    Settled untilSettled(List<PodInfo> pods) {
        List<PodInfo> queue = new ArrayList<>(pods);
        while (true) {
            int before = bindings;
            List<Stranded> stranded = new ArrayList<>();
            for (int i = 0; i < queue.size(); i++) {
                PodInfo pod = queue.get(i);
                Placement placement = attempt(pod, queue);
                if (placement.node().isEmpty()) {
                    stranded.add(new Stranded(pod, placement));
                }
            }
            if (stranded.isEmpty() || bindings == before) {
                return new Settled(List.copyOf(bound.values()), List.copyOf(stranded));
            }
            queue.clear();
            stranded.forEach(entry -> queue.add(entry.pod()));
        }
    }

    /** A pod fails without a search if one of its class has, and nothing that could help has happened since. */
    private Placement attempt(PodInfo pod, List<PodInfo> queue) {
        PodClass podClass = classOf(pod, queue);
        Failure known = failures.get(podClass);
        if (known != null && (known.lasting() || known.bindings() == bindings)) {
            return known.placement();
        }
        Refusals refusals = Refusals.withoutQueue(barred.computeIfAbsent(podClass, unused -> new BitSet()));
        Placement placement = scheduler.schedule(snapshot, pod, nodes, candidates, refusals);
        if (placement.node().isPresent()) {
            noteBound(pod, placement.node().get(), List.of());
            return placement;
        }
        if (evictions != null && placement.verdict().outcome() == Verdict.Outcome.REJECTED) {
            Optional<Victims> victims = preempt(pod, evictions);
            if (victims.isPresent()) {
                noteBound(pod, victims.get().node(), requeue(victims.get().pods(), evictions, queue));
                return Placement.on(victims.get().node());
            }
        }
        failures.put(podClass, new Failure(placement, refusals.areLasting(), bindings));
        return placement;
    }

    private void noteBound(PodInfo pod, String node, List<PodInfo> victims) {
        bound.put(pod.key(), new Bound(pod, node, victims));
        bindings++;
        if (pod.state().nominatedNode() != null) {
            failures.clear();
        }
    }

    private PodClass classOf(PodInfo pod, List<PodInfo> queue) {
        if (!classes.containsKey(pod.key())) {
            List<PodInfo> unknown = queue.stream()
                    .filter(other -> !classes.containsKey(other.key()) && !bound.containsKey(other.key()))
                    .toList();
            for (PodClass found : PodClass.of(unknown, queue, snapshot, configuration.runner())) {
                found.pods().stream()
                        .filter(member -> member.shape().preempts()
                                == found.sample().shape().preempts())
                        .forEach(member -> classes.put(member.key(), found));
            }
        }
        return classes.computeIfAbsent(pod.key(), unused -> PodClass.of(pod));
    }

    /** Puts the pod in the place of its victims, if it can have any. */
    private Optional<Victims> preempt(PodInfo pod, Evictions rules) {
        return alreadyLeaving(pod)
                .filter(victims -> displace(pod, victims))
                .or(() -> preemption.best(pod, candidates, rules::budgets).filter(victims -> displace(pod, victims)));
    }

    /** A nominated pod has preempted before, and waits for those victims instead of seeking others. */
    private Optional<Victims> alreadyLeaving(PodInfo pod) {
        return Optional.ofNullable(pod.state().nominatedNode())
                .flatMap(snapshot::getNodeInfo)
                .filter(candidates)
                .map(node -> new Victims(
                        node.name(),
                        node.pods()
                                .filter(other -> other.state().terminating() && other.priority() < pod.priority())
                                .sortBy(PodInfo::key)
                                .toJavaList(),
                        0))
                .filter(victims -> !victims.pods().isEmpty());
    }

    private boolean displace(PodInfo pod, Victims victims) {
        try (Fork fork = snapshot.fork()) {
            victims.pods().forEach(victim -> snapshot.removePod(victim.key(), victims.node()));
            if (!configuration
                    .runner()
                    .schedulePod(snapshot, pod, victims.node())
                    .fits()) {
                return false;
            }
            fork.commit();
        }
        nodes = listing.get();
        failures.clear();
        barred.clear();
        return true;
    }

    /** Queues the victims' replacements. A pod that this run bound is simply queued again, and is not returned as a victim. */
    private List<PodInfo> requeue(List<PodInfo> victims, Evictions rules, List<PodInfo> queue) {
        List<PodInfo> evicted = new ArrayList<>();
        for (PodInfo victim : victims) {
            Bound earlier = bound.remove(victim.key());
            if (earlier != null) {
                queue.add(earlier.pod());
                evicted.addAll(earlier.victims());
            } else {
                rules.replacement().apply(victim).ifPresent(queue::add);
                evicted.add(victim);
            }
        }
        return List.copyOf(evicted);
    }
}
