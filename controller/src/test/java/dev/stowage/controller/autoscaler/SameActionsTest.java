package dev.stowage.controller.autoscaler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.controller.provider.Machine;
import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.timeline.ClusterSimulator;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.TestFiles;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import tools.jackson.databind.json.JsonMapper;

/**
 * A random day is simulated. All that its scheduler, controllers and nodes did is then told to a live loop, as informers would,
 * and the loop must buy and remove the same nodes at the same times. One app mounts a volume and another claims a device, each in
 * one zone. Some days have a DaemonSet, and begin with a node that is still starting.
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
        appMillicores.clear();
        String groups = randomGroups(random);
        List<HasMetadata> objects = randomObjects(random);
        String dump =
                objects.stream().map(object -> "---\n" + json(object) + "\n").collect(Collectors.joining());
        Cluster input = Cluster.read(List.of(TestFiles.containing(groups + dump + randomTimeline(random))));
        Settings settings = randomSettings(random);
        List<TraceEntry> history = new ArrayList<>();
        new ClusterSimulator(settings).withTrace(history::add).until(LENGTH).simulate(input);
        List<String> simulated =
                history.stream().flatMap(entry -> actionsIn(entry).stream()).toList();

        List<String> live = liveActions(input, objects, settings, new ArrayDeque<>(history));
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
                      template: {node: {metadata: {labels: {topology.kubernetes.io/zone: %1$s}}, status: {allocatable: {cpu: %d, memory: 16Gi, pods: 110}}}}}}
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

    private List<HasMetadata> randomObjects(Random random) {
        List<String> zones = List.copyOf(groupCores.keySet());
        List<HasMetadata> objects = new ArrayList<>();
        objects.add(Devices.parse(PersistentVolumeClaim.class, """
                {metadata: {name: data, uid: data, annotations: {pv.kubernetes.io/bind-completed: 'yes'}},
                 spec: {accessModes: [ReadWriteMany], volumeName: data}, status: {phase: Bound}}"""));
        objects.add(Devices.parse(
                PersistentVolume.class,
                "{metadata: {name: data, uid: data}, spec: {nodeAffinity: {required: %s}}}"
                        .formatted(inOneOf(zones, random))));
        objects.add(Devices.deviceClass("gpu", ""));
        // A consumer that is no pod keeps the claim allocated.
        objects.add(Devices.parse(ResourceClaim.class, """
                {metadata: {name: link, uid: link}, spec: {devices: {requests: [%s]}}, status: {
                  reservedFor: [{apiGroup: example.com, resource: networks, name: net, uid: net}],
                  allocation: {devices: {results: [{request: gpu, driver: %s, pool: net, device: gpu-0}]}, nodeSelector: %s}}}
                """.formatted(
                        Devices.request("gpu", ""), Devices.DRIVER, inOneOf(zones, random))));
        if (random.nextBoolean()) {
            appMillicores.put("agent", 100);
            objects.add(Devices.parse(
                    DaemonSet.class,
                    "{metadata: {name: agent, uid: agent}, spec: {%s}}".formatted(templateOf("agent"))));
        }
        if (random.nextInt(3) == 0) {
            objects.add(node("a-early").starting().build());
            if (appMillicores.containsKey("agent")) {
                objects.add(pod("agent-early").on("a-early").build());
            }
        }
        return objects;
    }

    private static String inOneOf(List<String> zones, Random random) {
        return "{nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}"
                .formatted(Pods.ZONE, zones.get(random.nextInt(zones.size())));
    }

    /** Its name starts with its group's, which is also its zone's. */
    private Nodes node(String name) {
        String group = name.replaceFirst("-.*", "");
        return Nodes.node(name)
                .pool(group)
                .zone(group)
                .cpu(groupCores.get(group).toString());
    }

    /** Its name starts with its app's. */
    private Pods pod(String name) {
        String app = name.replaceFirst("-.*", "");
        Pods pod = Pods.pod(name).cpu(appMillicores.get(app) + "m");
        return switch (app) {
            case "db" -> pod.mounting("data");
            case "api" -> pod.claiming("link");
            case "agent" -> pod.ofDaemonSet();
            default -> pod;
        };
    }

    private String templateOf(String app) {
        return "selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %1$s}}, spec: %s}"
                .formatted(app, json(pod(app).build().getSpec()));
    }

    private static String json(Object object) {
        return JsonMapper.shared().writeValueAsString(object);
    }

    private String randomTimeline(Random random) {
        StringBuilder yaml = new StringBuilder(
                "---\napiVersion: stowage.dev/v1\nkind: Timeline\nmetadata: {name: day}\nspec:\n  events:\n");
        for (int event = 0; event < 12; event++) {
            String app = List.of("web", "api", "db").get(random.nextInt(3));
            appMillicores.putIfAbsent(app, 300 * (1 + random.nextInt(10)));
            yaml.append(
                    """
                      - {at: %d, apply: [{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: %2$s}, spec: {replicas: %3$d, %4$s}}]}
                    """.formatted(random.nextInt(1800), app, random.nextInt(3) * random.nextInt(6), templateOf(app)));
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

    private List<String> liveActions(
            Cluster input, List<HasMetadata> objects, Settings settings, Deque<TraceEntry> history) {
        now = Duration.ZERO;
        LiveSnapshot live = new LiveSnapshot(input.declarations("NodeGroup"), settings.runner(), this::instant);
        FakeCloud cloud = new FakeCloud(live, this::instant);
        cloud.evictsAtOnce = true;
        for (HasMetadata object : objects) {
            if (object instanceof Node node) {
                String name = node.getMetadata().getName();
                cloud.machines.put(name, new Machine(name, "a", Optional.empty(), Instant.EPOCH.minus(LENGTH)));
                cloud.put(node);
            } else if (object instanceof Pod pod) {
                cloud.put(pod);
            } else {
                live.put(object);
            }
        }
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
        String[] words = entry.detail().split("[ ,]", -1);
        switch (entry.kind()) {
            case CREATED ->
                cloud.put((name.startsWith("agent") ? pod(name).on(words[words.length - 1]) : pod(name)).build());
            case BOUND -> cloud.put(pod(name).on(words[1]).build());
            case REMOVED -> cloud.deletePod(name);
            case NODE_READY -> cloud.put(node(name).build());
            default -> {}
        }
    }
}
