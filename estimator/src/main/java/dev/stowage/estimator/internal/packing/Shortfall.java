package dev.stowage.estimator.internal.packing;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.NewNodeNames;
import dev.stowage.estimator.internal.offerings.Costs;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.plugins.nodeaffinity.NodeAffinity;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Says why a packing leaves pods out, by asking one more node of every set of offerings. */
public final class Shortfall {
    private static final int DETAILS_QUOTED = 3;

    /** Whether the answer is about one group, or must say which groups it means. */
    public enum Subject {
        ONE_GROUP,
        ALL_GROUPS
    }

    private record Reply(KindSet set, Offering offering, Refusal refusal) {
        Verdict verdict() {
            return refusal.verdict();
        }
    }

    private final PackingProblem problem;
    private final Packed packed;
    private final Subject subject;
    private final Leftovers left = new Leftovers();

    private Shortfall(PackingProblem problem, Packed packed, Subject subject) {
        this.problem = problem;
        this.packed = packed;
        this.subject = subject;
    }

    /** The problem's snapshot must not have the packing in it, and is left as it was found. */
    public static Leftovers of(Packed packed, PackingProblem problem, Subject subject) {
        return new Shortfall(problem, packed, subject).explain();
    }

    private Leftovers explain() {
        Map<Boolean, List<Integer>> byAdmission = IntStream.range(
                        0, problem.classes().size())
                .filter(i -> packed.placed(i) < problem.classes().get(i).size())
                .boxed()
                .collect(Collectors.partitioningBy(problem::admits));
        ask(requireNonNull(byAdmission.get(false))).forEach(this::explainNeverFitting);
        List<Integer> admitted = requireNonNull(byAdmission.get(true));
        if (!admitted.isEmpty()) {
            Packer packer = Packer.of(problem);
            Packer.Trial trial = packer.trial();
            try (trial) {
                packer.adopt(packed);
                ask(admitted).forEach((podClass, replies) -> explainLeftOut(podClass, replies, packer.newNodes()));
            }
        }
        return left;
    }

    private Map<Integer, List<Reply>> ask(List<Integer> classes) {
        Map<Integer, List<Reply>> replies = new TreeMap<>();
        classes.forEach(podClass -> replies.put(podClass, new ArrayList<>()));
        ClusterSnapshot snapshot = problem.snapshot();
        for (KindSet set : problem.sets()) {
            classes.stream()
                    .filter(podClass -> set.mostOf(podClass) > 0 || !problem.admits(podClass))
                    .collect(Collectors.groupingBy(set::roomiestFor, LinkedHashMap::new, Collectors.toList()))
                    .forEach((offering, asking) -> {
                        Fork fork = snapshot.fork();
                        try (fork) {
                            NodeInfo node =
                                    offering.template().addTo(snapshot, problem.runner(), unusedName(offering.group()));
                            for (int podClass : asking) {
                                SchedulingCycle cycle = problem.runner()
                                        .startCycle(snapshot, rest(podClass).get(0));
                                requireNonNull(replies.get(podClass))
                                        .add(new Reply(
                                                set,
                                                offering,
                                                ofGroup(Refusal.on(node, cycle), offering, cycle.pod())));
                            }
                        }
                    });
        }
        return replies;
    }

    /** The labels of the type that was tried say little about a group that has many. */
    private static Refusal ofGroup(Refusal refusal, Offering tried, PodInfo pod) {
        Vector<Offering> offerings = tried.group().offerings();
        if (!refusal.verdict().plugin().equals(NodeAffinity.class.getSimpleName())
                || offerings.forAll(other -> other.instanceType().equals(tried.instanceType()))
                || offerings.exists(other -> other.admits(pod.shape().nodeRules()))) {
            return refusal;
        }
        return new Refusal(
                refusal.verdict(),
                Vector.ofAll(refusal.details())
                        .append("no other type that it offers matches")
                        .toJavaList());
    }

    private String unusedName(NodeGroup group) {
        return new NewNodeNames(name -> problem.snapshot().getNodeInfo(name).isPresent()).next(group.name());
    }

    private List<PodInfo> rest(int podClass) {
        return problem.classes()
                .get(podClass)
                .withoutFirst(packed.placed(podClass))
                .pods();
    }

    private void explainNeverFitting(int podClass, List<Reply> replies) {
        if (replies.isEmpty()) {
            left.add(new Unplaced(
                    Vector.ofAll(rest(podClass)),
                    Unplaced.Cause.NEVER_FITS,
                    Optional.empty(),
                    Vector.of("there is no node group to grow"),
                    Vector.empty()));
        } else {
            left.add(rest(podClass), closest(replies, rest(podClass).get(0)), Unplaced.Cause.NEVER_FITS);
        }
    }

    private void explainLeftOut(int podClass, List<Reply> replies, NewNodes added) {
        List<PodInfo> pods = rest(podClass);
        BitSet willingSets = new BitSet();
        replies.forEach(
                reply -> willingSets.set(reply.set().number(), reply.verdict().fits()));
        Vector<NodeKind> willing =
                Vector.ofAll(problem.kinds()).filter(kind -> willingSets.get(kind.set()) && kind.perNode(podClass) > 0);
        Vector<Optional<String>> limits = willing.map(added::limitOn).distinct();
        Optional<Verdict> doubt = packed.doubt(podClass);
        if (doubt.isPresent() || limits.exists(Optional::isEmpty)) {
            Verdict verdict = doubt.orElse(
                    Verdict.notEvaluated("passes the filters on a new node, but a plugin refuses it in Reserve"));
            left.add(pods, new Refusal(verdict, List.of()), Unplaced.Cause.CONSTRAINTS);
        } else if (willing.isEmpty()) {
            left.add(pods, closest(replies, pods.get(0)), Unplaced.Cause.CONSTRAINTS);
        } else {
            String detail = subject == Subject.ONE_GROUP
                    ? "one more node would take it, but the limit allows "
                            + (added.size() == 0 ? "none" : "only " + added.size())
                    : "one more node of "
                            + Phrases.some(
                                    willing.map(NodeKind::group).distinct().toJavaStream()) + " would take it";
            left.add(new Unplaced(
                    Vector.ofAll(pods),
                    Unplaced.Cause.LIMIT_REACHED,
                    Optional.empty(),
                    limits.map(Optional::orElseThrow),
                    Vector.of(detail)));
        }
    }

    /** The refusal that came latest among the plugins, with the details of the largest offerings that gave it. */
    private Refusal closest(List<Reply> replies, PodInfo pod) {
        Vector<Reply> largestFirst = Vector.ofAll(replies).sortBy(reply -> -Costs.sizeOf(reply.offering()));
        Refusal telling = Refusal.mostTelling(
                largestFirst.map(Reply::refusal).toJavaList(), problem.runner().filtersFor(pod));
        if (subject == Subject.ONE_GROUP) {
            return telling;
        }
        Vector<Reply> alike = largestFirst
                .filter(reply ->
                        reply.verdict().plugin().equals(telling.verdict().plugin())
                                && !reply.refusal().details().isEmpty())
                .distinctBy(reply -> reply.offering().group());
        return new Refusal(
                telling.verdict(),
                Vector.ofAll(alike.groupBy(
                                reply -> String.join("; ", reply.refusal().details())))
                        .take(DETAILS_QUOTED)
                        .map(same -> "in "
                                + Phrases.some(same._2
                                        .map(reply -> reply.offering().group())
                                        .toJavaStream()) + ": " + same._1)
                        .toJavaList());
    }
}
