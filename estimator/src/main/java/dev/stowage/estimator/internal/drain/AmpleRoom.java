package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.loop.PodScheduler;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.model.SpreadConstraint;
import dev.stowage.snapshot.storage.VolumeClaim;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Proves, for one node of a large cluster, that no order and no choice of the scheduler can strand its pods, which
 * spares playing them all.
 *
 * <p>If k pods move, the others touch fewer than k nodes. So a pod that k other nodes accept today still has one of
 * them, provided that a move changes the verdicts of its own node alone. That rules out pod affinity, anti-affinity
 * beyond a node, device claims, unbound volumes and plugins of the user's. A hard spread always admits a node without a
 * pod that it selects, if it is by hostname, and otherwise the emptiest domain; so one such spread needs k nodes in
 * every domain.
 *
 * <p>The snapshot must be in the same state at every call.
 */
final class AmpleRoom {
    /** Up to here the scheduler looks at half of the nodes or more, and playing it is cheap. */
    private static final int FEWEST_NODES = 200;

    /**
     * The scheduler scores so many nodes for a pod of a workload that is on no more, where the choice decides whether it is
     * left in one zone. For a larger workload any node that fits will do.
     */
    private static final int SAMPLE = 8;

    private record Choice(PodInfo pod, List<String> witnesses, int sampleSize) {}

    /** The pods that the filters judge alike. */
    private record Likeness(String namespace, Labels labels, PodShape shape, List<PodVolume> volumes) {}

    /** Nodes that accept a pod, {@code perDomain} in each domain, or none if there are not so many. */
    private record Witnesses(int perDomain, List<String> nodes) {}

    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final EvictionRules rules;
    private final PodScheduler scheduler;
    private final boolean applies;

    /** Shuffled, so that the first few that accept a pod are a fair sample of the zones. */
    private final List<NodeInfo> nodes;

    private final Map<Likeness, Witnesses> known = new HashMap<>();

    AmpleRoom(ClusterSnapshot snapshot, Settings settings, Siblings siblings, EvictionRules rules) {
        this.snapshot = snapshot;
        this.rules = rules;
        runner = settings.runner();
        scheduler = new PodScheduler(settings.scheduler(), siblings);
        List<String> builtIn = SchedulerPluginRunner.withDefaultPlugins().filters().stream()
                .map(FilterPlugin::name)
                .toList();
        applies = snapshot.nodeCount() > FEWEST_NODES
                && runner.filters().stream().map(FilterPlugin::name).allMatch(builtIn::contains);
        nodes = new ArrayList<>(snapshot.listNodeInfos());
        Collections.shuffle(nodes, new Random(0));
    }

    /** Moves to the nodes that make the proof. Empty if there is no proof. Nothing changes. */
    Optional<Moves> movesFrom(NodeInfo node) {
        if (!applies) {
            return Optional.empty();
        }
        List<PodInfo> pods = rules.replacementsFor(EvictionRules.evictedFrom(node));
        Footprints footprints = Footprints.in(snapshot);
        List<Choice> choices = new ArrayList<>();
        for (PodInfo pod : pods) {
            // One more than the pods, since the node itself may be among them.
            List<String> witnesses = witnessesFor(pod, Math.max(SAMPLE, pods.size() + 1));
            if (witnesses.isEmpty()) {
                return Optional.empty();
            }
            choices.add(new Choice(pod, witnesses, footprints.nodesOf(pod).size() <= SAMPLE ? SAMPLE : 1));
        }
        return snapshot.tryOut(() -> {
            rules.evictAll(snapshot, node.name());
            List<Assignment> moves = new ArrayList<>();
            choices.forEach(choice -> place(choice, moves.size()).ifPresent(moves::add));
            return moves.size() == choices.size() ? Optional.of(Moves.packed(moves)) : Optional.empty();
        });
    }

    private Optional<Assignment> place(Choice choice, int start) {
        List<String> witnesses = choice.witnesses();
        List<NodeInfo> sample = IntStream.range(start, start + Math.min(choice.sampleSize(), witnesses.size()))
                .mapToObj(i -> snapshot.nodeInfo(witnesses.get(i % witnesses.size())))
                .filter(Cordon::isOpen)
                .toList();
        return scheduler
                .schedule(snapshot, choice.pod(), sample)
                .node()
                .or(() -> scheduler
                        .schedule(
                                snapshot,
                                choice.pod(),
                                witnesses.stream()
                                        .map(snapshot::nodeInfo)
                                        .filter(Cordon::isOpen)
                                        .toList())
                        .node())
                .map(node -> new Assignment(choice.pod(), node));
    }

    private List<String> witnessesFor(PodInfo pod, int perDomain) {
        if (!pod.claims().isEmpty()) {
            return List.of();
        }
        Likeness likeness = new Likeness(pod.namespace(), pod.labels(), pod.shape(), pod.volumes());
        Witnesses found = known.get(likeness);
        if (found == null
                || (found.nodes().isEmpty() ? found.perDomain() > perDomain : found.perDomain() < perDomain)) {
            found = new Witnesses(perDomain, touchesOneNode(pod) ? search(pod, perDomain) : List.of());
            known.put(likeness, found);
        }
        return found.nodes();
    }

    private boolean touchesOneNode(PodInfo pod) {
        PodRules podRules = pod.shape().podRules();
        return podRules.affinity().isEmpty()
                && podRules.antiAffinity().stream()
                        .allMatch(term -> term.topologyKey().equals(Labels.HOSTNAME))
                && pod.volumes().stream().allMatch(volume -> volume instanceof PodVolume.Disk || isBound(pod, volume));
    }

    private boolean isBound(PodInfo pod, PodVolume volume) {
        return volume instanceof PodVolume.Claim
                && snapshot.objects()
                        .storage()
                        .claimOf(pod, volume)
                        .filter(claim -> claim.phase() == VolumeClaim.Phase.BOUND)
                        .isPresent();
    }

    private List<String> search(PodInfo pod, int perDomain) {
        PodRules podRules = pod.shape().podRules();
        List<SpreadConstraint> hard =
                podRules.spread().stream().filter(SpreadConstraint::required).toList();
        List<SpreadConstraint> byHost = hard.stream()
                .filter(spread -> spread.topologyKey().equals(Labels.HOSTNAME))
                .toList();
        List<SpreadConstraint> wider =
                hard.stream().filter(spread -> !byHost.contains(spread)).toList();
        if (wider.size() > 1 || wider.stream().anyMatch(spread -> spread.minDomains() > 1)) {
            return List.of();
        }
        PodRules unspread = new PodRules(List.of(), podRules.antiAffinity(), List.of(), List.of());
        SchedulingCycle cycle =
                runner.startCycle(snapshot, pod.withShape(pod.shape().withPodRules(unspread)));
        Map<String, List<String>> byDomain = new LinkedHashMap<>();
        for (NodeInfo node : nodes) {
            if (!hard.stream().allMatch(spread -> node.labels().has(spread.topologyKey()))
                    || (!wider.isEmpty()
                            && wider.get(0).honoursNodeAffinity()
                            && !pod.shape().nodeRules().selects(node.spec()))) {
                continue;
            }
            String domain = wider.isEmpty()
                    ? ""
                    : Objects.requireNonNull(node.labels().get(wider.get(0).topologyKey()));
            List<String> accepting = byDomain.computeIfAbsent(domain, unused -> new ArrayList<>());
            if (accepting.size() < perDomain
                    && Cordon.isOpen(node)
                    && cycle.filter(node).fits()
                    && holdsNone(node, pod, byHost)) {
                accepting.add(node.name());
            }
            if (wider.isEmpty() && accepting.size() == perDomain) {
                break;
            }
        }
        return byDomain.values().stream().allMatch(accepting -> accepting.size() == perDomain)
                ? byDomain.values().stream().flatMap(List::stream).toList()
                : List.of();
    }

    private static boolean holdsNone(NodeInfo node, PodInfo pod, List<SpreadConstraint> spreads) {
        return spreads.stream()
                .noneMatch(spread -> node.pods()
                        .exists(other -> other.namespace().equals(pod.namespace())
                                && spread.selector().matches(other.labels())));
    }
}
