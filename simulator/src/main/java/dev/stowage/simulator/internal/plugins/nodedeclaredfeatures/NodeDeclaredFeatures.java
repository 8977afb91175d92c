package dev.stowage.simulator.internal.plugins.nodedeclaredfeatures;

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
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;

/** Keeps a pod off nodes whose kubelet does not declare the features that it relies on. */
public final class NodeDeclaredFeatures implements BuiltInFilter {
    private static final Verdict LACKING = Verdict.rejected("node(s) didn't match Pod's required features")
            .lasting()
            .unresolvable();

    private record FeatureFilter(List<String> features) implements ClassWideFilter {
        @Override
        public Verdict filter(NodeInfo node) {
            return node.spec().features().containsAll(features) ? Verdict.FITS : LACKING;
        }

        @Override
        public List<String> details(List<NodeInfo> nodes) {
            return List.of("needs a node that declares "
                    + Phrases.some(features.stream()
                            .filter(feature -> nodes.stream()
                                    .anyMatch(node -> !node.spec().features().contains(feature)))));
        }
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        return pod.shape().nodeFeatures().isEmpty()
                        || !cluster.objects().version().has(Behaviour.NODE_DECLARED_FEATURES)
                ? ClassWideFilter.SKIP_CLASS
                : new FeatureFilter(pod.shape().nodeFeatures());
    }

    @Override
    public List<Subscription<?>> events() {
        return List.of(Hints.nodeComesToPass(
                Action.UPDATE_FEATURES,
                (pod, node) -> node.features().containsAll(pod.shape().nodeFeatures())));
    }
}
