package dev.stowage.controller.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.Clusters;
import dev.stowage.estimator.timeline.ClusterSimulator;
import dev.stowage.estimator.timeline.PodHistory;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.simulator.loop.SchedulerLoop;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The loader, a Timeline and the live snapshot apply a change alike. */
class OneStatePropertiesTest {
    private static final String TIMELINE =
            "{apiVersion: stowage.dev/v1, kind: Timeline, metadata: {name: t}, spec: {events: [{at: 0s, apply: [%s]}]}}";

    @Property(seed = "12", tries = 150)
    void manifestsOverADumpEqualATimelineThatAppliesThemAtSecondZero(@ForAll long seed) {
        RandomManifests random = new RandomManifests(new Random(seed));
        List<String> dump = random.dump();
        List<String> manifests = random.manifests();

        Cluster applied = read(Stream.concat(dump.stream(), manifests.stream()));
        Cluster scripted =
                read(Stream.concat(dump.stream(), Stream.of(TIMELINE.formatted(String.join(", ", manifests)))));

        assertThat(outcomeOf(scripted)).as(String.join("\n", manifests)).isEqualTo(outcomeOf(applied));
    }

    /** The pods that run or wait in the end, by workload, image and size; the dump's own by name; and what is refused or stuck. */
    private static List<String> outcomeOf(Cluster cluster) {
        List<TraceEntry> trace = new ArrayList<>();
        Simulation run = new ClusterSimulator().withTrace(trace::add).simulate(cluster);
        List<String> outcome = new ArrayList<>();
        Map<String, PodInfo> alive = new TreeMap<>();
        ClusterContents.of(cluster)
                .beforeRollouts()
                .state()
                .nodes()
                .forEach(node -> node.pods().forEach(pod -> alive.put(pod.toString(), pod)));
        Map<String, PodInfo> made =
                run.pods().toJavaMap(TreeMap::new, pod -> pod.pod().toString(), PodHistory::pod);
        Set<String> daemons = new TreeSet<>(alive.keySet());
        daemons.removeIf(pod -> !alive.get(pod).isDaemon());
        for (TraceEntry entry : trace) {
            switch (entry.kind()) {
                case EVICTED, REMOVED, FINISHED -> {
                    alive.remove(entry.subject());
                    daemons.remove(entry.subject());
                }
                case CREATED, BOUND, REJECTED -> {
                    if (entry.subject().startsWith("default/logs-")) {
                        daemons.add(entry.subject());
                    } else {
                        alive.put(entry.subject(), made.get(entry.subject()));
                    }
                }
                default -> {}
            }
        }
        alive.values().stream()
                .filter(pod -> !pod.isDaemon())
                .forEach(pod ->
                        outcome.add((pod.createdAt().isEmpty() ? pod.workload().name() : pod.name()) + " "
                                + pod.shape().images() + " " + pod.held() + " " + pod.priority()));
        run.pods()
                .filter(pod -> pod.outcome() == PodHistory.Outcome.WAITING)
                .forEach(pod -> outcome.add("waits " + pod.pod().workload().name()));
        outcome.add("daemons " + daemons.size());
        run.rollouts()
                .forEach(rollout -> outcome.add(rollout.workload() + " " + rollout.finishes() + " " + rollout.updated()
                        + " " + rollout.outdated()));
        outcome.add("refused " + run.refused().flatMap(RefusedPods::pods).size());
        return outcome.stream().sorted().toList();
    }

    @Property(seed = "13", tries = 100)
    void anObjectThatMakesNoPodsHasTheSameEffectAsAManifestUnderTheLoopAndLive(@ForAll long seed) {
        Random random = new Random(seed);
        RandomObjects source = new RandomObjects(random);
        Map<String, HasMetadata> dump = new TreeMap<>();
        Stream.generate(source::next)
                .limit(60)
                .forEach(object ->
                        dump.put(object.getKind() + "/" + object.getMetadata().getName(), object));
        HasMetadata change = Stream.generate(source::next)
                .filter(object -> !Kinds.isWorkload(object.getKind())
                        && !Set.of("Pod", "Node", "ResourceClaim").contains(object.getKind()))
                .findFirst()
                .orElseThrow();
        change.getMetadata().setUid(null);

        LiveSnapshot live = new LiveSnapshot();
        dump.values().forEach(live::put);
        live.put(change);
        ClusterSnapshot looped = Cluster.of(dump.values()).snapshot();
        SchedulerLoop.builder(looped, InstantSource.fixed(Instant.EPOCH))
                .build()
                .cluster()
                .put(change);
        Cluster loaded = Cluster.of(
                Stream.concat(dump.values().stream(), Stream.of(change)).toList());

        assertThat(Clusters.contents(live.view().cluster()))
                .as(change.toString())
                .isEqualTo(Clusters.contents(loaded));
        assertThat(looped.listNodeInfos()).isEqualTo(loaded.state().nodes());
        assertThat(looped.objects().withUnknownKinds(List.of()))
                .isEqualTo(loaded.state().objects().withUnknownKinds(List.of()));
    }

    private static Cluster read(Stream<String> objects) {
        String text = objects.map(object -> "---\n" + object + "\n").collect(Collectors.joining());
        return Cluster.loader()
                .read(List.of(Path.of("-")), new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }
}
