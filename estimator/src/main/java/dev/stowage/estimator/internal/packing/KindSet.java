package dev.stowage.estimator.internal.packing;

import dev.stowage.dra.internal.DeviceDimension;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.offerings.Shortlist;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.simulator.internal.plugins.noderesources.NodeResourcesFit;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * What the filters say of one set of a {@link Shortlist}. Its offerings differ only in size, so each class is tried on
 * one empty node, of the offering that has the most room for it, and arithmetic does the rest.
 */
final class KindSet {
    /** No node has this name, so a node that is only tried can have it. */
    static final String TRIAL_NODE = "<new node>";

    private final int number;
    private final List<Shortlist.Entry> entries;
    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final List<PodClass> classes;
    private final Offering[] roomiest;
    private final int[] most;
    private final BitSet refusedUnseen = new BitSet();
    private List<DeviceDimension> devices = List.of();

    /** {@code requests} has, for each class, what a pod needs of the shortlist's resources. */
    KindSet(
            int number,
            List<Shortlist.Entry> entries,
            ClusterSnapshot snapshot,
            SchedulerPluginRunner runner,
            List<PodClass> classes,
            long[][] requests) {
        this.number = number;
        this.entries = entries;
        this.snapshot = snapshot;
        this.runner = runner;
        this.classes = classes;
        roomiest = new Offering[classes.size()];
        most = new int[classes.size()];
        Arrays.setAll(roomiest, i -> roomiestFor(requests[i]));
    }

    private Offering roomiestFor(long[] request) {
        Shortlist.Entry best = entries.get(0);
        double mostPods = -1;
        for (int i = entries.size() - 1; i >= 0 && entries.size() > 1; i--) {
            double pods = Double.POSITIVE_INFINITY;
            for (int k = 0; k < request.length; k++) {
                pods = request[k] == 0
                        ? pods
                        : Math.min(pods, (double) entries.get(i).free()[k] / (double) request[k]);
            }
            if (pods > mostPods) {
                best = entries.get(i);
                mostPods = pods;
            }
        }
        return best.offering();
    }

    /**
     * Tries every class on an empty node.
     *
     * @param spreadIsFixed whether a spread that stops a class on a lone node stops it there on every node
     */
    void measure(Cycles cycles, Predicate<PodInfo> spreadIsFixed) {
        for (Offering offering : new LinkedHashSet<>(Arrays.asList(roomiest))) {
            Fork fork = snapshot.fork();
            try (fork) {
                NodeInfo node = offering.template().addTo(snapshot, runner, TRIAL_NODE);
                if (offering.equals(roomiest[0])) {
                    devices = Dimensions.devicesOn(node, classes, snapshot, runner);
                }
                for (int i = 0; i < most.length; i++) {
                    if (roomiest[i].equals(offering) && admits(i, node, cycles)) {
                        most[i] = mostByTrial(i, cycles, spreadIsFixed);
                    }
                }
            }
        }
    }

    private boolean admits(int podClass, NodeInfo node, Cycles cycles) {
        SchedulingCycle cycle = cycles.start(podClass, classes.get(podClass).sample());
        Verdict verdict = cycle.filter(node);
        if (verdict.fits() || Cursor.mayBeCured(verdict)) {
            return true;
        }
        refusedUnseen.set(
                podClass,
                cycle.preFilterVerdict().fits()
                        && !verdict.plugin().equals(NodeResourcesFit.class.getSimpleName())
                        && roomiest[podClass].admits(cycle.pod().shape().nodeRules()));
        return false;
    }

    /** Fills the empty node, where a rule may bind before size does. With affinity, an empty node is not the best case. */
    private int mostByTrial(int podClass, Cycles cycles, Predicate<PodInfo> spreadIsFixed) {
        List<PodInfo> pods = classes.get(podClass).pods();
        PodInfo sample = pods.get(0);
        PodRules rules = sample.shape().podRules();
        boolean hasRule = !sample.shape().hostPorts().isEmpty()
                || !sample.volumes().isEmpty()
                || !rules.antiAffinity().isEmpty()
                || (!rules.spread().isEmpty() && spreadIsFixed.test(sample));
        if (!hasRule || !rules.affinity().isEmpty() || pods.size() == 1) {
            return Integer.MAX_VALUE;
        }
        return snapshot.tryOut(() -> {
            for (int count = 0; count < pods.size(); count++) {
                SchedulingCycle cycle = cycles.start(podClass, pods.get(count));
                NodeInfo node = snapshot.nodeInfo(TRIAL_NODE);
                Verdict verdict = cycle.filter(node);
                verdict = verdict.fits() ? cycle.place(node) : verdict;
                if (!verdict.fits()) {
                    boolean binds = verdict.isLasting()
                            || (verdict.outcome() == Verdict.Outcome.REJECTED
                                    && count > 0
                                    && spreadIsFixed.test(sample));
                    return binds ? Math.max(1, count) : Integer.MAX_VALUE;
                }
            }
            return Integer.MAX_VALUE;
        });
    }

    int number() {
        return number;
    }

    List<Shortlist.Entry> entries() {
        return entries;
    }

    /** The offering that speaks for the set about a class. */
    Offering roomiestFor(int podClass) {
        return roomiest[podClass];
    }

    /** An upper bound on the pods of a class that any node of the set holds. */
    int mostOf(int podClass) {
        return most[podClass];
    }

    /** Whether a class was refused for a reason that the shortlist does not look at, and another offering might lack. */
    boolean refusesUnseen(int podClass) {
        return refusedUnseen.get(podClass);
    }

    List<DeviceDimension> devices() {
        return devices;
    }
}
