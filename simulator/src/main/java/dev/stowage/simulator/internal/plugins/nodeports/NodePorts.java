package dev.stowage.simulator.internal.plugins.nodeports;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.HostPort;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;

/** Keeps two pods from taking the same host port. */
public final class NodePorts implements BuiltInFilter {
    private static final Verdict TAKEN = Verdict.rejected("node(s) didn't have free ports for the requested pod ports")
            .lasting();

    private record PortFilter(List<HostPort> wanted) implements ClassWideFilter {
        @Override
        public Verdict filter(NodeInfo node) {
            for (PodInfo other : node.pods()) {
                for (HostPort port : wanted) {
                    if (holds(other, port)) {
                        return TAKEN;
                    }
                }
            }
            return Verdict.FITS;
        }

        @Override
        public List<String> details(List<NodeInfo> nodes) {
            List<String> lines = new ArrayList<>();
            for (HostPort port : wanted) {
                String holders = Phrases.some(nodes.stream()
                        .flatMap(node -> node.pods().toJavaStream())
                        .filter(other -> holds(other, port))
                        .map(Phrases::pod));
                if (!holders.isEmpty()) {
                    lines.add("host port " + port + " is held by " + holders);
                }
            }
            return lines;
        }

        private static boolean holds(PodInfo pod, HostPort port) {
            List<HostPort> held = pod.shape().hostPorts();
            return !held.isEmpty() && held.stream().anyMatch(port::conflictsWith);
        }
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        return pod.shape().hostPorts().isEmpty()
                ? ClassWideFilter.SKIP_CLASS
                : new PortFilter(pod.shape().hostPorts());
    }

    @Override
    public List<Subscription<?>> events() {
        return List.of(
                EventResource.NODE.on(Action.ADD).wakesAll(),
                EventResource.BOUND_POD
                        .on(Action.DELETE)
                        .wakesIf((pod, change) -> pod.shape().hostPorts().stream()
                                .anyMatch(port -> PortFilter.holds(change.object(), port))));
    }
}
