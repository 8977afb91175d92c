package dev.stowage.cli.output;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.timeline.PodHistory;
import dev.stowage.estimator.timeline.Sample;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.estimator.timeline.Usage;
import dev.stowage.estimator.timeline.Waits;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The sentences and tables that tell people about a simulation, on a terminal and on a page alike. */
public record SimulationSummary(Simulation simulation) {
    private static final int PERIODS = 12;
    private static final int WORKLOADS = 10;

    /** Round spans to cut a run into, in seconds. Beyond them, whole days serve. */
    private static final long[] STEPS = {1, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200
    };

    /** A table's text. */
    public record Grid(List<String> titles, Vector<List<String>> rows) {}

    /** The answer first. */
    public Vector<String> sentences() {
        Usage usage = simulation.usage();
        String length = Durations.format(simulation.length());
        String opening = switch (simulation.ending()) {
            case SETTLED -> "The cluster settles after " + length;
            case TIME_REACHED -> "Over " + length;
            case BOUND_HIT -> "The run was stopped after " + length + ", unsettled";
        };
        return Vector.of(
                opening + ": " + Phrases.count(usage.added(), "node") + " added, " + usage.removed() + " removed, "
                        + usage.peak() + " at the peak",
                hours(usage.nodeHours()) + " node-hours" + cost(usage) + ".",
                pods());
    }

    private static String cost(Usage usage) {
        return usage.cost()
                .map(cost -> ", at a cost of " + money(cost)
                        + (usage.unpricedNodeHours().signum() == 0
                                ? ""
                                : " without the " + hours(usage.unpricedNodeHours()) + " that have no price"))
                .orElse("");
    }

    private String pods() {
        List<String> parts = new ArrayList<>();
        simulation
                .waits()
                .ifPresent(waits -> parts.add(Phrases.count(waits.pods(), "pod") + " got a node, half within "
                        + Durations.format(waits.p50()) + " and all within " + Durations.format(waits.max())));
        BiConsumer<Integer, String> mention = (count, words) -> Optional.of(count)
                .filter(pods -> pods > 0)
                .ifPresent(pods -> parts.add(Phrases.count(pods, "pod") + " " + words));
        mention.accept(
                simulation.pods().count(pod -> pod.outcome() == PodHistory.Outcome.DELETED), "deleted while waiting");
        mention.accept(simulation.pods().count(pod -> pod.outcome() == PodHistory.Outcome.WAITING), "still waiting");
        mention.accept(simulation.notEvaluated().size(), "not evaluated");
        return parts.isEmpty() ? "No pod was pending." : String.join("; ", parts) + ".";
    }

    public Grid groups() {
        Vector<Optional<String>> groups = simulation.groups().map(Optional::of);
        boolean hasStrays = simulation.nodes().exists(node -> node.group().isEmpty());
        return new Grid(
                List.of("Group", "At start", "Added", "Removed", "Peak", "At end", "Node-hours", "Cost"),
                (hasStrays ? groups.append(Optional.empty()) : groups).map(group -> {
                    Usage usage = simulation.usageOf(group);
                    return Stream.of(
                                    group.orElse("(none)"),
                                    usage.atStart(),
                                    usage.added(),
                                    usage.removed(),
                                    usage.peak(),
                                    usage.atEnd(),
                                    hours(usage.nodeHours()),
                                    usage.cost().map(SimulationSummary::money).orElse("-"))
                            .map(String::valueOf)
                            .toList();
                }));
    }

    /** All pods that were bound, then the workloads whose pods waited longest. */
    public Grid waits() {
        Map<String, List<PodHistory>> byWorkload = new TreeMap<>();
        simulation
                .pods()
                .forEach(pod -> byWorkload
                        .computeIfAbsent(
                                pod.pod().namespace() + "/"
                                        + pod.pod().workload().name(),
                                unused -> new ArrayList<>())
                        .add(pod));
        List<Map.Entry<String, Waits>> slowest = byWorkload.entrySet().stream()
                .flatMap(entry ->
                        Waits.of(Vector.ofAll(entry.getValue()))
                                .map(waits -> Map.entry(entry.getKey(), waits))
                                .stream())
                .sorted(Comparator.<Map.Entry<String, Waits>, Duration>comparing(
                                entry -> entry.getValue().max())
                        .reversed())
                .limit(WORKLOADS)
                .toList();
        return new Grid(
                List.of("Wait in seconds", "Pods", "p50", "p90", "p99", "Max"),
                Vector.ofAll(simulation.waits().map(all -> Map.entry("all", all)).stream())
                        .appendAll(slowest)
                        .map(entry -> waitRow(entry.getKey(), entry.getValue())));
    }

    private static List<String> waitRow(String name, Waits waits) {
        return Stream.concat(
                        Stream.of(name, Integer.toString(waits.pods())),
                        Stream.of(waits.p50(), waits.p90(), waits.p99(), waits.max())
                                .map(wait -> Durations.seconds(wait).toPlainString()))
                .toList();
    }

    /** The highest counts in each of a dozen periods, so that no spike falls between two rows. */
    Grid overTime() {
        return new Grid(
                List.of("From", "Most nodes", "Most starting", "Most pods waiting"),
                highest(roundStep(simulation.length(), PERIODS))
                        .map(peak -> List.of(
                                Durations.format(peak.at()),
                                "" + peak.nodes(),
                                "" + peak.startingNodes(),
                                "" + peak.waitingPods())));
    }

    private Vector<Sample> highest(Duration step) {
        Vector<Sample> samples = simulation.samples();
        List<Sample> peaks = new ArrayList<>();
        int next = 0;
        for (Duration from = Duration.ZERO;
                from.compareTo(simulation.length()) < 0 || next < samples.size();
                from = from.plus(step)) {
            boolean startsAnew = next < samples.size() && samples.get(next).at().equals(from);
            Sample peak = samples.get(startsAnew ? next : next - 1);
            for (; next < samples.size() && samples.get(next).at().compareTo(from.plus(step)) < 0; next++) {
                Sample sample = samples.get(next);
                peak = new Sample(
                        from,
                        Math.max(peak.nodes(), sample.nodes()),
                        Math.max(peak.startingNodes(), sample.startingNodes()),
                        Math.max(peak.waitingPods(), sample.waitingPods()));
            }
            peaks.add(new Sample(from, peak.nodes(), peak.startingNodes(), peak.waitingPods()));
        }
        return Vector.ofAll(peaks);
    }

    /** The shortest round span of which so many cover the length. */
    public static Duration roundStep(Duration length, int count) {
        long least = length.minusMillis(1).toSeconds() / count + 1;
        return LongStream.of(STEPS)
                .filter(step -> step >= least)
                .mapToObj(Duration::ofSeconds)
                .findFirst()
                .orElseGet(() -> Duration.ofDays(Duration.ofSeconds(least - 1).toDays() + 1));
    }

    /** By the scheduler's last word on them. */
    public SortedMap<String, Vector<PodInfo>> stillWaiting() {
        SortedMap<String, Vector<PodInfo>> byReason = new TreeMap<>();
        simulation
                .pods()
                .filter(pod -> pod.outcome() == PodHistory.Outcome.WAITING)
                .forEach(pod -> byReason.merge(
                        pod.lastRejection().orElse("not tried yet"), Vector.of(pod.pod()), Vector::appendAll));
        return byReason;
    }

    public static Grid trace(Vector<TraceEntry> entries) {
        return new Grid(
                List.of("At", "Event", "Subject", "Detail"),
                entries.map(entry -> List.of(
                        Durations.format(entry.at()), Text.camelCase(entry.kind()), entry.subject(), entry.detail())));
    }

    public static String hours(BigDecimal hours) {
        return hours.setScale(2, RoundingMode.HALF_UP).toPlainString();
    }

    public static String money(BigDecimal cost) {
        return Text.money(cost.compareTo(BigDecimal.ONE) < 0 ? cost : cost.setScale(2, RoundingMode.HALF_UP));
    }
}
