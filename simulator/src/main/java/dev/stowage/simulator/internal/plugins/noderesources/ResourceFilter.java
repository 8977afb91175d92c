package dev.stowage.simulator.internal.plugins.noderesources;

import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * One pod's requests against a node's free resources.
 *
 * @param backedByDevices the resources that DynamicResources checks instead, on a node that does not advertise them
 */
record ResourceFilter(Resources requests, Set<String> backedByDevices, Predicate<String> ignored)
        implements ClassWideFilter {
    @Override
    public Verdict filter(NodeInfo node) {
        for (int i = 0; i < requests.size(); i++) {
            if (isShort(node, i)) {
                return Verdict.rejected(
                                () -> shortOn(node).mapToObj(this::reason).toList())
                        .lasting();
            }
        }
        return Verdict.FITS;
    }

    /** A zero request passes even on an overcommitted node. */
    private boolean isShort(NodeInfo node, int position) {
        long wanted = requests.amountAt(position);
        if (wanted == 0) {
            return false;
        }
        long allocatable = node.spec().allocatable().amountAt(requests, position);
        return wanted > allocatable - node.requested().amountAt(requests, position)
                && (allocatable > 0 || !backedByDevices.contains(requests.nameAt(position)))
                && !ignored.test(requests.nameAt(position));
    }

    private IntStream shortOn(NodeInfo node) {
        return IntStream.range(0, requests.size()).filter(position -> isShort(node, position));
    }

    private String reason(int position) {
        return requests.nameAt(position).equals(Resources.PODS)
                ? "Too many pods"
                : "Insufficient " + requests.nameAt(position);
    }

    @Override
    public List<String> details(List<NodeInfo> nodes) {
        return shortOn(nodes.get(0))
                .mapToObj(position -> detail(nodes, requests.nameAt(position)))
                .toList();
    }

    private String detail(List<NodeInfo> nodes, String resource) {
        NodeInfo best = nodes.stream()
                .max(Comparator.comparingLong(node -> node.free(resource)))
                .orElseThrow();
        long allocatable = best.spec().allocatable().get(resource);
        if (resource.equals(Resources.PODS)) {
            return Phrases.node(best) + " is at its limit of " + Phrases.count(allocatable, "pod");
        }
        String needs = "needs " + Resources.format(resource, requests.get(resource)) + " " + resource + "; ";
        String free = Resources.format(resource, Math.max(0, best.free(resource)));
        if (nodes.stream().allMatch(node -> node.spec().allocatable().get(resource) == 0)) {
            return needs + (nodes.size() == 1 ? Phrases.node(best) + " has none" : "these nodes have none");
        }
        if (!best.spec().planned()) {
            return needs + "the most free is " + free + ", on " + best.name();
        }
        boolean onlyDaemons = best.pods().forAll(pod -> pod.isDaemon() || pod.isMirror());
        return needs + "a new node has " + free
                + (best.requested().get(resource) == 0 ? "" : onlyDaemons ? " left after DaemonSets" : " left");
    }
}
