package dev.stowage.simulator;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.internal.plugins.dynamicresources.DynamicResources;
import dev.stowage.simulator.internal.plugins.interpodaffinity.InterPodAffinity;
import dev.stowage.simulator.internal.plugins.nodeaffinity.NodeAffinity;
import dev.stowage.simulator.internal.plugins.nodedeclaredfeatures.NodeDeclaredFeatures;
import dev.stowage.simulator.internal.plugins.nodename.NodeName;
import dev.stowage.simulator.internal.plugins.nodeports.NodePorts;
import dev.stowage.simulator.internal.plugins.noderesources.NodeResourcesFit;
import dev.stowage.simulator.internal.plugins.nodeunschedulable.NodeUnschedulable;
import dev.stowage.simulator.internal.plugins.nodevolumelimits.NodeVolumeLimits;
import dev.stowage.simulator.internal.plugins.podtopologyspread.PodTopologySpread;
import dev.stowage.simulator.internal.plugins.tainttoleration.TaintToleration;
import dev.stowage.simulator.internal.plugins.volumebinding.VolumeBinding;
import dev.stowage.simulator.internal.plugins.volumerestrictions.VolumeRestrictions;
import dev.stowage.simulator.internal.plugins.volumezone.VolumeZone;
import dev.stowage.snapshot.model.PodShape;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The scheduler's default profile. */
final class DefaultPlugins {
    /** GKE's own profiles differ from the default one only in how they score. */
    private static final List<String> SCHEDULER_NAMES =
            List.of(PodShape.DEFAULT_SCHEDULER, "gke.io/default-scheduler", "gke.io/optimize-utilization-scheduler");

    private DefaultPlugins() {}

    static Map<String, List<FilterPlugin>> profiles() {
        List<FilterPlugin> filters = List.of(
                new NodeUnschedulable(),
                new NodeName(),
                new TaintToleration(),
                new NodeAffinity(),
                new NodePorts(),
                new NodeResourcesFit(),
                new VolumeRestrictions(),
                new NodeVolumeLimits(),
                new VolumeBinding(),
                new VolumeZone(),
                new PodTopologySpread(),
                new InterPodAffinity(),
                new DynamicResources(),
                new NodeDeclaredFeatures());
        return SCHEDULER_NAMES.stream().collect(Collectors.toMap(name -> name, name -> filters));
    }
}
