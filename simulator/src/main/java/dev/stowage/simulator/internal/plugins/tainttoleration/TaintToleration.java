package dev.stowage.simulator.internal.plugins.tainttoleration;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.Hints;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import java.util.List;

/** Keeps a pod off nodes with a NoSchedule or NoExecute taint that it does not tolerate. */
public final class TaintToleration implements BuiltInFilter {
    private static final Verdict TAINTED =
            Verdict.rejected("node(s) had untolerated taint(s)").lasting().unresolvable();

    private record TaintFilter(NodeRules rules, boolean namesTheTaint) implements ClassWideFilter {
        @Override
        public Verdict filter(NodeInfo node) {
            if (rules.tolerates(node.spec())) {
                return Verdict.FITS;
            }
            return namesTheTaint
                    ? Verdict.rejected(() -> List.of(naming(node))).lasting().unresolvable()
                    : TAINTED;
        }

        private String naming(NodeInfo node) {
            Taint first = node.spec().taints().stream()
                    .filter(taint -> taint.repels(rules.tolerations()))
                    .findFirst()
                    .orElseThrow();
            return "node(s) had untolerated taint {" + first.key() + ": " + first.value() + "}";
        }

        @Override
        public List<String> details(List<NodeInfo> nodes) {
            return List.of("does not tolerate "
                    + Phrases.some(nodes.stream()
                            .flatMap(node -> node.spec().taints().stream())
                            .filter(taint -> taint.repels(rules.tolerations()))));
        }
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        return new TaintFilter(
                pod.shape().nodeRules(), !cluster.objects().version().has(Behaviour.UNNAMED_TAINTS));
    }

    @Override
    public List<Subscription<?>> events() {
        return List.of(Hints.nodeComesToPass(
                Action.UPDATE_TAINT, (pod, node) -> pod.shape().nodeRules().tolerates(node)));
    }
}
