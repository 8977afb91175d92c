package dev.stowage.simulator.loop;

import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.framework.PermitPlugin;
import dev.stowage.simulator.framework.Plugin;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.framework.WaitingPods;
import dev.stowage.simulator.internal.LoopBuilders;
import dev.stowage.simulator.queue.QueuedPod;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * kube-scheduler over one snapshot: queue, filters, scores, Reserve, Permit, bind, and preemption for a pod that fits nowhere.
 *
 * <ul>
 *   <li>It has no thread and never waits. The caller changes the {@link #cluster}, calls {@link #scheduleReady}, and moves
 *       the clock to its own next event or to {@link #nextTimer}.
 *   <li>Others may read the snapshot between calls, and try things in forks that they revert. Every lasting change must go
 *       through {@link #cluster}, or no pod is woken for it.
 *   <li>The same calls at the same times give the same result. It belongs to one thread.
 * </ul>
 */
public final class SchedulerLoop {
    static {
        LoopBuilders.connect(Builder::new);
    }

    /** Gathers a loop's parts. All are optional. */
    public static final class Builder {
        private final ClusterState state;
        private final InstantSource clock;
        private final List<PermitPlugin> permits = new ArrayList<>();
        private SchedulerConfiguration configuration = SchedulerConfiguration.defaults();
        private Function<PodInfo, Selector> siblings = Siblings.byLabels();
        private Supplier<List<DisruptionBudget>> budgets = List::of;
        private Function<PodInfo, Duration> gracePeriod = victim -> Duration.ZERO;
        private SchedulerListener listener = new SchedulerListener() {};

        private Builder(ClusterState state, InstantSource clock) {
            this.state = state;
            this.clock = clock;
        }

        public Builder configuration(SchedulerConfiguration chosen) {
            configuration = chosen;
            return this;
        }

        /** What pods without constraints of their own are spread by. By default {@link Siblings#byLabels}. */
        public Builder siblings(Function<PodInfo, Selector> chosen) {
            siblings = chosen;
            return this;
        }

        /** The disruption budgets as they stand, asked for at each preemption. The loop does not keep their status. */
        public Builder budgets(Supplier<List<DisruptionBudget>> chosen) {
            budgets = chosen;
            return this;
        }

        /** How long a victim of preemption takes to leave its node. By default no time. */
        public Builder gracePeriod(Function<PodInfo, Duration> chosen) {
            gracePeriod = chosen;
            return this;
        }

        /** Adds a Permit plugin, for every profile. */
        public Builder permit(PermitPlugin plugin) {
            permits.add(plugin);
            return this;
        }

        public Builder listener(SchedulerListener chosen) {
            listener = chosen;
            return this;
        }

        /** A loop with an empty queue. Pending pods come through {@link LiveCluster#putPod}. */
        public SchedulerLoop build() {
            return new SchedulerLoop(this);
        }
    }

    private final InstantSource clock;
    private final Function<PodInfo, Duration> gracePeriod;
    private final LoopState loop;
    private final PodScheduler scheduler;
    private final DefaultPreemption preemption;
    private final Binding binding;
    private final LiveCluster cluster;

    private SchedulerLoop(Builder parts) {
        clock = parts.clock;
        gracePeriod = parts.gracePeriod;
        List<Plugin> plugins = new ArrayList<>(parts.configuration.runner().filters());
        plugins.addAll(parts.permits);
        loop = new LoopState(
                parts.state, new SchedulingQueue(plugins, clock, parts.configuration.queueSettings()), parts.listener);
        scheduler = new PodScheduler(parts.configuration, parts.siblings);
        preemption = new DefaultPreemption(loop, parts.configuration, parts.budgets);
        binding = new Binding(loop, parts.permits, clock);
        cluster = new LiveCluster(loop, binding);
    }

    /** Starts a loop that takes the snapshot over. */
    public static Builder builder(ClusterSnapshot snapshot, InstantSource clock) {
        return new Builder(ClusterState.over(snapshot), clock);
    }

    /** The way to change the cluster. */
    public LiveCluster cluster() {
        return cluster;
    }

    /** For decisions about Permit from outside the loop. They take effect at the next step. */
    public WaitingPods waitingPods() {
        return binding;
    }

    /** The pods that want a node and hold none, in the order in which they came. Gated pods are not among them. */
    public List<PodInfo> pendingPods() {
        return pods(SchedulingQueue.Stage.ACTIVE, SchedulingQueue.Stage.BACKOFF, SchedulingQueue.Stage.UNSCHEDULABLE);
    }

    /** The unbound pods in any of these stages of the queue, in the order in which they came. */
    public List<PodInfo> pods(SchedulingQueue.Stage... stages) {
        return loop.queue.pods(stages);
    }

    /** Does everything that is due at the clock's present time. */
    public void scheduleReady() {
        boolean more = true;
        while (more) {
            more = step();
        }
    }

    /** Does one thing that is due, such as one attempt or one binding. False if there was none. */
    public boolean step() {
        if (binding.finishOne() || evictOne()) {
            return true;
        }
        loop.queue.runTimers().forEach(loop.listener::flushed);
        Optional<QueuedPod> next = loop.queue.poll();
        next.ifPresent(this::attempt);
        return next.isPresent();
    }

    /** When a backoff, a Permit wait or a victim's grace period next ends, or the flush comes. Ask after {@link #scheduleReady}. */
    public Optional<Instant> nextTimer() {
        return Stream.of(loop.queue.nextTimer().stream(), binding.nextTimer().stream(), loop.victims.values().stream())
                .flatMap(timers -> timers)
                .min(Comparator.naturalOrder());
    }

    /** Whether nothing but the flush will happen unless the cluster changes. While a pod is parked, the flush never ends. */
    public boolean isSettled() {
        return loop.queue.isIdle() && binding.nextTimer().isEmpty() && loop.victims.isEmpty();
    }

    private void attempt(QueuedPod attempt) {
        PodInfo pod = attempt.pod();
        Storage before = loop.snapshot.objects().storage();
        Placement placement = scheduler.schedule(loop.snapshot, pod);
        if (placement.node().isPresent()) {
            binding.begin(attempt, placement.node().get(), before);
            return;
        }
        Optional<Victims> victims =
                placement.verdict().outcome() == Verdict.Outcome.REJECTED ? preemption.preempt(pod) : Optional.empty();
        loop.park(attempt, placement);
        List<PodInfo> terminated = victims.map(this::terminate).orElse(List.of());
        loop.listener.failed(pod, placement, attempt.attempt());
        victims.ifPresent(chosen -> loop.listener.preempted(pod, chosen.node(), terminated));
    }

    /** Returns the new victims. One that waits for Permit only loses its place, and one chosen before keeps its time. */
    private List<PodInfo> terminate(Victims victims) {
        List<PodInfo> terminated = new ArrayList<>();
        for (PodInfo victim : victims.pods()) {
            if (cluster.nodeOf(victim.key()).isEmpty()) {
                binding.reject(victim.key(), "DefaultPreemption", "preempted");
            } else if (loop.victims.putIfAbsent(victim.key(), clock.instant().plus(gracePeriod.apply(victim)))
                    == null) {
                PodState was = victim.state();
                cluster.putPod(victim.withState(
                        new PodState(was.phase(), victims.node(), false, true, null, was.gates(), was.resized())));
                terminated.add(victim);
            }
        }
        return terminated;
    }

    private boolean evictOne() {
        Instant now = clock.instant();
        Optional<ObjectKey> due = loop.victims.entrySet().stream()
                .filter(victim -> !victim.getValue().isAfter(now))
                .map(Map.Entry::getKey)
                .findFirst();
        due.ifPresent(key -> {
            String node = cluster.nodeOf(key).orElseThrow();
            loop.listener.evicted(cluster.deletePod(key).orElseThrow(), node);
        });
        return due.isPresent();
    }
}
