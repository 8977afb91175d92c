package dev.stowage.simulator.internal.plugins.nodename;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;

/** A pod that names its node fits no other. */
public final class NodeName implements BuiltInFilter {
    private static final Verdict OTHER_NODE = Verdict.rejected("node(s) didn't match the requested node name")
            .lasting()
            .unresolvable();

    private record NameFilter(String name) implements ClassWideFilter {
        @Override
        public Verdict filter(NodeInfo node) {
            return node.name().equals(name) ? Verdict.FITS : OTHER_NODE;
        }

        @Override
        public List<String> details(List<NodeInfo> nodes) {
            return List.of("names the node " + name);
        }
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        String name = pod.state().nodeName();
        return name == null ? ClassWideFilter.SKIP_CLASS : new NameFilter(name);
    }

    @Override
    public List<Subscription<?>> events() {
        return List.of(EventResource.NODE
                .on(Action.ADD)
                .wakesIf((pod, change) ->
                        change.object().name().equals(pod.state().nodeName())));
    }
}
