package dev.stowage.simulator.explain;

import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.framework.Plugin;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges each pending pod alone against the nodes that exist. Immutable, and safe for several threads. */
public final class Explainer {
    private final SchedulerConfiguration configuration;
    private final SchedulerPluginRunner runner;
    private final ProgressListener progress;

    /** Nodes are listed together if plugin, reasons and outcome agree. */
    private record Objection(String plugin, List<String> reasons, Verdict.Outcome outcome) {}

    public Explainer(SchedulerPluginRunner runner) {
        this(SchedulerConfiguration.defaults().withRunner(runner), ProgressListener.NONE);
    }

    /** With a scheduler whose profiles say which pods may preempt. */
    public Explainer(SchedulerConfiguration configuration, ProgressListener progress) {
        this.configuration = configuration;
        this.runner = configuration.runner();
        this.progress = progress;
    }

    /** Explains all the cluster's pending pods. */
    public Explanation explain(Cluster cluster) {
        return explain(cluster, pod -> true);
    }

    /** Explains the pending pods that pass a test. */
    public Explanation explain(Cluster cluster, Predicate<PodInfo> wanted) {
        ClusterSnapshot snapshot = cluster.snapshot();
        List<NodeInfo> nodes = snapshot.listNodeInfos();
        List<PodExplanation> explained = new ArrayList<>();
        List<NotEvaluated> unknown = new ArrayList<>();
        List<PodInfo> pods = cluster.pendingPods().stream().filter(wanted).toList();
        int lowestPriority = nodes.stream()
                .flatMap(node -> node.pods().toJavaStream())
                .mapToInt(PodInfo::priority)
                .min()
                .orElse(Integer.MAX_VALUE);
        for (PodClass alike : PodClass.of(pods, List.of(), snapshot, runner)) {
            PodExplanation shared = null;
            for (PodInfo pod : alike.pods()) {
                progress.report("Judging pods", explained.size(), pods.size());
                if (shared == null || !readsTheSame(shared, pod)) {
                    shared = judge(runner.startCycle(snapshot, pod), nodes, unknown)
                            .map(judged -> judged.fits().isEmpty() && pod.priority() > lowestPriority
                                    ? judged.preempting(victims(pod, snapshot, cluster))
                                    : judged)
                            .orElse(null);
                }
                if (shared != null) {
                    explained.add(shared.about(pod));
                }
            }
        }
        Vector<NotEvaluated> notEvaluated =
                Vector.ofAll(unknown).sortBy(entry -> entry.pod().key());
        return new Explanation(
                Vector.ofAll(explained).sortBy(entry -> entry.pod().key()),
                Vector.ofAll(cluster.gatedPods()).filter(wanted),
                Vector.ofAll(cluster.workloads())
                        .filter(workload -> workload.kind().equals("Job") && workload.isSuspended())
                        .map(Workload::key),
                notEvaluated,
                Vector.ofAll(cluster.warnings())
                        .appendAll(NotEvaluated.partialDumpWarning(notEvaluated).stream()
                                .toList()));
    }

    private Optional<PodExplanation.Displaced> victims(PodInfo pod, ClusterSnapshot snapshot, Cluster cluster) {
        try (Fork unused = snapshot.fork()) {
            return new SchedulerRun(configuration, Siblings.byLabels())
                            .withPreemption(cluster.budgets(), victim -> Optional.empty())
                            .play(snapshot, List.of(pod))
                            .bound()
                            .stream()
                            .findFirst()
                            .map(bound -> new PodExplanation.Displaced(bound.node(), Vector.ofAll(bound.victims())));
        }
    }

    /** Details name a pod's volume claims and the entries of its resource claims, and errors name the claims themselves. */
    private static boolean readsTheSame(PodExplanation ofClassmate, PodInfo pod) {
        return pod.volumes().isEmpty()
                && pod.shape().preempts() == ofClassmate.pod().shape().preempts()
                && (pod.claims().isEmpty()
                        || (claimEntries(pod).equals(claimEntries(ofClassmate.pod()))
                                && !ofClassmate.rejected().exists(Rejection::error)));
    }

    private static List<String> claimEntries(PodInfo pod) {
        return pod.claims().stream().map(PodClaim::name).toList();
    }

    private Optional<PodExplanation> judge(SchedulingCycle cycle, List<NodeInfo> nodes, List<NotEvaluated> unknown) {
        List<String> fits = new ArrayList<>();
        Map<Objection, Map<List<String>, List<NodeInfo>>> refused = new LinkedHashMap<>();
        Verdict verdict = cycle.preFilterVerdict();
        for (int i = 0; i < nodes.size() && verdict.outcome() != Verdict.Outcome.NOT_EVALUATED; i++) {
            verdict = cycle.filter(nodes.get(i));
            if (verdict.fits()) {
                fits.add(nodes.get(i).name());
            } else {
                refused.computeIfAbsent(
                                new Objection(verdict.plugin(), verdict.reasons(), verdict.outcome()),
                                unused -> new LinkedHashMap<>())
                        .computeIfAbsent(verdict.details(), unused -> new ArrayList<>())
                        .add(nodes.get(i));
            }
        }
        if (verdict.outcome() == Verdict.Outcome.NOT_EVALUATED) {
            unknown.add(NotEvaluated.of(cycle.pod(), verdict));
            return Optional.empty();
        }
        List<String> order =
                runner.filtersFor(cycle.pod()).stream().map(Plugin::name).toList();
        Vector<Rejection> rejected = Vector.ofAll(refused.entrySet())
                .map(entry -> rejection(cycle, entry.getKey(), entry.getValue()))
                .sortBy(rejection -> order.indexOf(rejection.plugin()));
        Optional<String> message = fits.isEmpty()
                ? Optional.of(message(cycle.preFilterVerdict(), nodes.size(), rejected))
                : Optional.empty();
        return Optional.of(new PodExplanation(cycle.pod(), Vector.ofAll(fits), rejected, message, Optional.empty()));
    }

    private static Rejection rejection(
            SchedulingCycle cycle, Objection objection, Map<List<String>, List<NodeInfo>> byOwnDetails) {
        Vector<String> details = Vector.ofAll(byOwnDetails.entrySet())
                .flatMap(entry -> entry.getKey().isEmpty()
                        ? cycle.details(cycle.filter(entry.getValue().get(0)), entry.getValue())
                        : entry.getKey());
        Vector<String> names = Vector.ofAll(byOwnDetails.values())
                .flatMap(nodes -> nodes)
                .map(NodeInfo::name)
                .sorted();
        return new Rejection(
                objection.plugin(),
                Vector.ofAll(objection.reasons()),
                names,
                details.distinct(),
                objection.outcome() == Verdict.Outcome.ERROR);
    }

    private static String message(Verdict preFilter, int nodes, Vector<Rejection> rejected) {
        if (nodes == 0) {
            return "no nodes available to schedule pods";
        }
        Rejection failure = rejected.find(Rejection::error).getOrNull();
        if (failure != null) {
            return "running "
                    + (preFilter.fits()
                            ? "\"" + failure.plugin() + "\" filter plugin: "
                            : "PreFilter plugin \"" + failure.plugin() + "\": ")
                    + failure.reasons().mkString(", ");
        }
        Map<String, Integer> counts = new HashMap<>();
        rejected.forEach(rejection -> rejection
                .reasons()
                .forEach(reason -> counts.merge(reason, rejection.nodes().size(), Integer::sum)));
        Stream<String> parts = preFilter.fits()
                ? counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .sorted()
                : preFilter.reasons().stream();
        return "0/" + nodes + " nodes are available: " + parts.collect(Collectors.joining(", ")) + ".";
    }
}
