package dev.stowage.estimator.capacity;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.internal.packing.ExistingNodes;
import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.estimator.internal.packing.StepBudget;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.explain.Explainer;
import dev.stowage.simulator.explain.PodExplanation;
import dev.stowage.simulator.explain.Rejection;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.admission.QuotaAccount;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** Counts the copies of a pod that fit the existing nodes, after the pending pods that fit. Immutable, and safe for several threads. */
public final class CapacityCounter {
    private static final int MOST_PODS = 1_000_000;

    /** Beyond any StatefulSet's ordinals, so that no copy finds the volumes of a pod that exists. */
    private static final int FIRST_NUMBER = 1_000_000;

    private final Settings settings;
    private final SchedulerPluginRunner runner;

    /** With the default settings. */
    public CapacityCounter() {
        this(Settings.defaults());
    }

    public CapacityCounter(SchedulerPluginRunner runner) {
        this(Settings.defaults().withRunner(runner));
    }

    public CapacityCounter(Settings settings) {
        this.settings = settings;
        runner = settings.runner();
    }

    /** Copies of a pod, such as {@link Cluster#admit} gives. Scheduling gates are taken to be lifted. */
    public Capacity count(Cluster cluster, PodInfo pod) {
        return count(cluster, number -> pod.replacement(pod.name() + "-" + number), 1);
    }

    /**
     * More pods of a workload, which need not be one of the cluster's.
     *
     * @throws InputException for a DaemonSet
     */
    public Capacity count(Cluster cluster, Workload workload) {
        if (workload.kind().equals("DaemonSet")) {
            throw new InputException(
                    workload
                            + " has one pod for each node; lay it over the dump and run explain or plan to see which nodes overflow");
        }
        return count(cluster, workload::newPod, Math.max(1, workload.replicas()));
    }

    private Capacity count(Cluster cluster, IntFunction<PodInfo> numbered, int podsPerCopy) {
        ClusterSnapshot snapshot = cluster.snapshot();
        StepBudget budget = new StepBudget(settings.stepBudget());
        int ahead = ExistingNodes.fill(
                        snapshot, PodClass.of(cluster.pendingPods(), List.of(), snapshot, runner), runner, budget)
                .placed()
                .size();
        Packer packer = Packer.onExistingNodes(snapshot, runner, snapshot.listNodeInfos(), List.of(), budget);
        SortedMap<String, Integer> taken = new TreeMap<>();
        QuotaAccount quotas = quotasOf(numbered.apply(FIRST_NUMBER).namespace(), cluster);
        for (int count = 0; ; count++) {
            settings.progress().report("Placing copies", count, 0);
            PodInfo pod = numbered.apply(FIRST_NUMBER + count).withState(PodState.PLANNED);
            Optional<String> refusal = quotas.charge(pod);
            if (refusal.isPresent()) {
                Rejection refused =
                        new Rejection("Admission", Vector.of(refusal.get()), Vector.empty(), Vector.empty(), false);
                return new Capacity(
                        pod,
                        podsPerCopy,
                        shares(taken),
                        Vector.of(refused),
                        Optional.empty(),
                        warnings(cluster, ahead, Optional.empty()));
            }
            Optional<String> node = count < MOST_PODS ? packer.placeCopy(pod) : Optional.empty();
            if (node.isEmpty()) {
                Optional<NotEvaluated> unknown = (count < MOST_PODS
                                ? packer.doubtAboutCopies()
                                : Optional.of(Verdict.notEvaluated("counting stops at " + MOST_PODS + " pods")))
                        .map(doubt -> NotEvaluated.of(pod, doubt));
                return new Capacity(
                        pod,
                        podsPerCopy,
                        shares(taken),
                        unknown.isPresent()
                                ? Vector.empty()
                                : limits(cluster.withState(snapshot.freeze(), List.of(pod)), taken),
                        unknown,
                        warnings(cluster, ahead, unknown));
            }
            taken.merge(node.get(), 1, Integer::sum);
        }
    }

    private static QuotaAccount quotasOf(String namespace, Cluster cluster) {
        return new QuotaAccount(
                namespace,
                ClusterContents.of(cluster).objects(),
                cluster.state().objects().storage(),
                () -> Vector.ofAll(cluster.state().nodes())
                        .flatMap(NodeInfo::pods)
                        .appendAll(cluster.pendingPods())
                        .appendAll(cluster.gatedPods())
                        .filter(pod -> pod.namespace().equals(namespace))
                        .toJavaList());
    }

    private static Vector<Capacity.Share> shares(SortedMap<String, Integer> taken) {
        return Vector.ofAll(taken.entrySet()).map(share -> new Capacity.Share(share.getKey(), share.getValue()));
    }

    /** Among nodes that took none, those that the latest plugin refused came closest. */
    private Vector<Rejection> limits(Cluster full, Map<String, Integer> taken) {
        return new Explainer(runner)
                .explain(full)
                .pods()
                .flatMap(PodExplanation::rejected)
                .reverse()
                .sortBy(rejection -> -rejection.nodes().count(taken::containsKey));
    }

    private static Vector<String> warnings(Cluster cluster, int ahead, Optional<NotEvaluated> unknown) {
        return Vector.ofAll(cluster.warnings())
                .appendAll(
                        ahead == 0
                                ? List.of()
                                : List.of("room was first given to " + Phrases.count(ahead, "pending pod")))
                .appendAll(NotEvaluated.partialDumpWarning(Vector.ofAll(unknown.stream())).stream()
                        .toList());
    }
}
