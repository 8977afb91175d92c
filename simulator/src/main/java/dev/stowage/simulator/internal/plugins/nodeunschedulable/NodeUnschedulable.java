package dev.stowage.simulator.internal.plugins.nodeunschedulable;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.Hints;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import java.util.List;

/** Keeps pods off cordoned nodes, unless they tolerate the cordon's taint. */
public final class NodeUnschedulable implements BuiltInFilter {
    private static final Verdict CORDONED =
            Verdict.rejected("node(s) were unschedulable").lasting().unresolvable();

    private static final NodeFilter FILTER = new ClassWideFilter() {
        @Override
        public Verdict filter(NodeInfo node) {
            return node.spec().unschedulable() ? CORDONED : Verdict.FITS;
        }

        @Override
        public List<String> details(List<NodeInfo> nodes) {
            return List.of("cordoned: " + Phrases.some(nodes.stream().map(NodeInfo::name)));
        }
    };

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        return Taint.UNSCHEDULABLE.isToleratedBy(pod.shape().nodeRules().tolerations())
                ? ClassWideFilter.SKIP_CLASS
                : FILTER;
    }

    @Override
    public List<Subscription<?>> events() {
        return List.of(Hints.nodeComesToPass(Action.UPDATE_TAINT, (pod, node) -> !node.unschedulable()));
    }
}
