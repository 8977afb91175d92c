package example;

import dev.stowage.estimator.BinpackingNodeEstimator;
import dev.stowage.estimator.Estimate;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Three questions for the library. */
final class Sizing {
    private Sizing() {}

    static Map<String, Integer> nodesByGroup(List<HasMetadata> objects) {
        Cluster cluster = Cluster.of(objects);
        Estimate estimate =
                new BinpackingNodeEstimator().withStrategy(Strategy.TIGHT).estimate(cluster);
        return estimate.groups().toJavaMap(TreeMap::new, group -> group.group().name(), GroupEstimate::nodes);
    }

    static Plan planWithLicences(List<HasMetadata> objects) {
        SchedulerPluginRunner runner =
                SchedulerPluginRunner.withDefaultPlugins().with(new LicenceSeats(2));
        return new Planner(runner).withLimiter(Limiter.maxNodesTotal(100)).plan(Cluster.of(objects));
    }

    static boolean placeAllOrNone(ClusterSnapshot snapshot, List<PodInfo> pods, String node) {
        SchedulerPluginRunner runner = SchedulerPluginRunner.withDefaultPlugins();
        try (Fork fork = snapshot.fork()) {
            for (PodInfo pod : pods) {
                if (!runner.schedulePod(snapshot, pod, node).fits()) {
                    return false;
                }
            }
            fork.commit();
            return true;
        }
    }
}
