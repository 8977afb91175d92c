package dev.stowage.controller.autoscaler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.timeline.ClusterSimulator;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.TestFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/**
 * A random day is simulated. All that its scheduler, controllers and nodes did is then told to a live loop, as informers would,
 * and the loop must buy and remove the same nodes at the same times.
 */
class SameActionsTest {
    private static final Duration LENGTH = Duration.ofMinutes(50);
    private static final Set<TraceEntry.Kind> DECISIONS =
            Set.of(TraceEntry.Kind.SCALED_UP, TraceEntry.Kind.SCALED_DOWN, TraceEntry.Kind.KEPT);

    private final Map<String, Integer> groupCores = new TreeMap<>();
    private final Map<String, Integer> appMillicores = new TreeMap<>();
    private Duration now;

    @Property(tries = 40, seed = "12", shrinking = ShrinkingMode.OFF)
    void simulateAndAutoscaleTakeTheSameActionsOnTheSameHistory(@ForAll long seed) {
        Random random = new Random(seed);
        Cluster input = Cluster.read(List.of(TestFiles.containing(randomGroups(random) + randomTimeline(random))));
        Settings settings = randomSettings(random);
        List<TraceEntry> history = new ArrayList<>();
        new ClusterSimulator(settings).withTrace(history::add).until(LENGTH).simulate(input);
        List<String> simulated =
                history.stream().flatMap(entry -> actionsIn(entry).stream()).toList();

        List<String> live = liveActions(input, settings, new ArrayDeque<>(history));
        for (int i = 0; i < Math.min(live.size(), simulated.size()); i++) {
            assertThat(live.get(i))
                    .as("after %s", simulated.subList(Math.max(0, i - 5), i))
                    .isEqualTo(simulated.get(i));
        }
        assertThat(live).hasSameSizeAs(simulated);

        Statistics.label("removes a node")
                .collect(simulated.stream().anyMatch(action -> action.contains("delete")))
                .coverage(cases -> cases.check(true).percentage((Predicate<Double>) share -> share > 50));
    }

    private String randomGroups(Random random) {
        groupCores.clear();
        StringBuilder yaml = new StringBuilder();
        for (String name : List.of("a", "b", "c").subList(0, 1 + random.nextInt(3))) {
            groupCores.put(name, 2 << random.nextInt(3));
            yaml.append("""
                    ---
                    {apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: %s}, spec: {
                      minSize: %d, maxSize: %d, pricePerHour: %d, startupSeconds: %d,
                      members: {eks.amazonaws.com/nodegroup: %1$s},
                      template: {node: {status: {allocatable: {cpu: %d, memory: 16Gi, pods: 110}}}}}}
                    """.formatted(
                            name,
                            random.nextInt(2),
                            2 + random.nextInt(6),
                            4 * random.nextInt(3) + groupCores.size(),
                            5 + random.nextInt(200),
                            groupCores.get(name)));
        }
        return yaml.toString();
    }

    private String randomTimeline(Random random) {
        appMillicores.clear();
        StringBuilder yaml = new StringBuilder(
                "---\napiVersion: stowage.dev/v1\nkind: Timeline\nmetadata: {name: day}\nspec:\n  events:\n");
        for (int event = 0; event < 12; event++) {
            String app = List.of("web", "api", "db").get(random.nextInt(3));
            appMillicores.putIfAbsent(app, 300 * (1 + random.nextInt(10)));
            yaml.append("""
                      - {at: %d, apply: [{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: %2$s}, spec: {replicas: %3$d,
                          selector: {matchLabels: {app: %2$s}}, template: {metadata: {labels: {app: %2$s}},
                          spec: {containers: [{name: main, image: app, resources: {requests: {cpu: %4$dm}}}]}}}}]}
                    """.formatted(
                            random.nextInt(1800), app, random.nextInt(3) * random.nextInt(6), appMillicores.get(app)));
        }
        return yaml.toString();
    }

    private static Settings randomSettings(Random random) {
        Settings settings = Settings.defaults();
        settings = random.nextBoolean() ? settings : settings.withUnneededTime(Duration.ofSeconds(random.nextInt(300)));
        settings = random.nextInt(4) > 0 ? settings : settings.withProvisionTime(Duration.ofMinutes(2));
        return random.nextInt(3) > 0 ? settings : settings.withLimiter(Limiter.maxNodesPerScaleUp(2));
    }

    private static List<String> actionsIn(TraceEntry entry) {
        return switch (entry.kind()) {
            case SCALED_UP ->
                Collections.nCopies(
                        Integer.parseInt(entry.detail().split("[ ,]", -1)[1]),
                        entry.at() + " create " + entry.subject());
            case SCALED_DOWN -> List.of(entry.at() + " delete " + entry.subject());
            default -> List.of();
        };
    }

    private List<String> liveActions(Cluster input, Settings settings, Deque<TraceEntry> history) {
        now = Duration.ZERO;
        LiveSnapshot live = new LiveSnapshot(input.declarations("NodeGroup"), settings.runner(), this::instant);
        FakeCloud cloud = new FakeCloud(live, this::instant);
        cloud.evictsAtOnce = true;
        Loop loop = new Loop(
                live,
                new GroupFeed(live, List.of()),
                settings,
                cloud,
                new Actions(cloud, cloud, () -> true, new Metrics()),
                this::instant);
        List<String> actions = new ArrayList<>();
        for (; now.compareTo(LENGTH) <= 0; now = now.plus(settings.scanInterval())) {
            while (!history.isEmpty() && comesBeforeThisLook(history.peek())) {
                replay(history.poll(), cloud);
            }
            cloud.writes.clear();
            loop.runOnce();
            cloud.writes.stream()
                    .filter(write -> write.startsWith("create") || write.startsWith("delete"))
                    .forEach(write -> actions.add(now + " " + write));
        }
        return actions;
    }

    private Instant instant() {
        return Instant.EPOCH.plus(now);
    }

    private boolean comesBeforeThisLook(TraceEntry entry) {
        return entry.at().compareTo(now) < 0 || (entry.at().equals(now) && !DECISIONS.contains(entry.kind()));
    }

    private void replay(TraceEntry entry, FakeCloud cloud) {
        String name = entry.subject().replace("default/", "");
        String prefix = name.replaceFirst("-.*", "");
        switch (entry.kind()) {
            case CREATED ->
                cloud.put(Pods.pod(name).cpu(appMillicores.get(prefix) + "m").build());
            case BOUND ->
                cloud.put(Pods.pod(name)
                        .cpu(appMillicores.get(prefix) + "m")
                        .on(entry.detail().split("[ ,]", -1)[1])
                        .build());
            case REMOVED -> cloud.deletePod(name);
            case NODE_READY ->
                cloud.put(Nodes.node(name)
                        .pool(prefix)
                        .cpu(groupCores.get(prefix).toString())
                        .build());
            default -> {}
        }
    }
}
