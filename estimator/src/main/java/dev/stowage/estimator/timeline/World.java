package dev.stowage.estimator.timeline;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.loop.LiveCluster;
import dev.stowage.simulator.loop.SchedulerLoop;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.InputInternals;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import io.vavr.Lazy;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The simulated cluster: its clock, its scheduler, and the parts that play its controllers. They reach each other through it. */
final class World {
    private final Agenda agenda = new Agenda();
    private final Fleet fleet = new Fleet(agenda);
    private final Churn churn = new Churn();
    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final Logbook logbook;
    private final Budgets budgets;
    private final SchedulerLoop scheduler;
    private final Pods pods;
    private final Nodes nodes;
    private final Controllers controllers;
    private final Daemons daemons;
    private Cluster catalogue;
    private Lazy<Siblings> siblings;

    World(Cluster cluster, Script script, SchedulerConfiguration configuration, Optional<Consumer<TraceEntry>> trace) {
        snapshot = cluster.snapshot();

        snapshot.update(
                objects -> objects.withUnknownKinds(objects.unknownKinds().filter(kind -> !script.knows(kind))));
        runner = configuration.runner();
        catalogue = cluster;
        siblings = Lazy.of(() -> Siblings.of(cluster));
        logbook = new Logbook(agenda, trace);
        budgets = new Budgets(snapshot, cluster);
        pods = new Pods(this, cluster, script);
        nodes = new Nodes(this, script);
        controllers = new Controllers(this, pods, cluster.workloads());
        daemons = new Daemons(this, cluster.workloads());
        scheduler = SchedulerLoop.builder(snapshot, agenda)
                .configuration(configuration)
                .siblings(this::siblingsOf)
                .budgets(this::currentBudgets)
                .listener(new SchedulerEvents(pods, logbook))
                .build();
        script.open(this);
        cluster.state().nodes().forEach(node -> fleet.adopt(node.spec()));
        pods.adopt(cluster);
    }

    /** These are the workloads and Services from now on. */
    void describe(Cluster changed) {
        catalogue = changed;
        siblings = Lazy.of(() -> Siblings.of(changed));
    }

    private Selector siblingsOf(PodInfo pod) {
        return siblings.get().apply(pod);
    }

    private List<DisruptionBudget> currentBudgets() {
        return budgets.current(this::unboundPods);
    }

    /** The cluster at this instant, as a dump would show it. */
    Cluster dump() {
        return InputInternals.replacing(
                        catalogue, catalogue.workloads(), currentBudgets(), catalogue.services(), List.of())
                .withState(snapshot.freeze(), scheduler.pendingPods());
    }

    /** Pending and gated, and the one that is being tried. */
    List<PodInfo> unboundPods() {
        return scheduler.pods(SchedulingQueue.Stage.values());
    }

    /** Deletes a namespace with its workloads, budgets, pods and resource claims, and tells whether there was any of that. */
    boolean deleteNamespace(String name) {
        List<PodInfo> residents = Stream.concat(
                        snapshot.listNodeInfos().stream()
                                .flatMap(node -> node.pods().toJavaStream()),
                        unboundPods().stream())
                .filter(pod -> pod.namespace().equals(name))
                .toList();
        daemons.deleteIn(name);
        boolean hadWorkloads = controllers.deleteIn(name);
        boolean found = hadWorkloads
                || !residents.isEmpty()
                || snapshot.objects().namespaces().containsKey(name);
        residents.forEach(pod -> pods.remove(pod.key(), Departure.Cause.RETIRED));
        pods.departures().removeIf(departure -> departure.pod().namespace().equals(name));
        snapshot.objects().dra().claims().stream()
                .filter(claim -> claim.key().namespace().equals(name))
                .forEach(claim -> live().devices().deleteClaim(claim.key()));
        budgets.deleteIn(name);
        live().deleteNamespace(name);
        return found;
    }

    Agenda agenda() {
        return agenda;
    }

    ClusterSnapshot snapshot() {
        return snapshot;
    }

    SchedulerPluginRunner runner() {
        return runner;
    }

    SchedulerLoop scheduler() {
        return scheduler;
    }

    LiveCluster live() {
        return scheduler.cluster();
    }

    Logbook logbook() {
        return logbook;
    }

    Churn churn() {
        return churn;
    }

    Fleet fleet() {
        return fleet;
    }

    Budgets budgets() {
        return budgets;
    }

    Pods pods() {
        return pods;
    }

    Nodes nodes() {
        return nodes;
    }

    Controllers controllers() {
        return controllers;
    }

    Daemons daemons() {
        return daemons;
    }
}
