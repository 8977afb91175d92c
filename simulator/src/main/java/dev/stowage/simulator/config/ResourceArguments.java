package dev.stowage.simulator.config;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.internal.plugins.noderesources.NodeResourcesFit;
import dev.stowage.simulator.internal.plugins.noderesources.ResourceScore;
import dev.stowage.simulator.internal.plugins.noderesources.ScoredResource;
import dev.stowage.simulator.internal.plugins.noderesources.ScoringStrategy;
import dev.stowage.simulator.internal.plugins.noderesources.ScoringStrategy.RequestedToCapacityRatio;
import dev.stowage.snapshot.internal.convert.StrictFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the arguments of NodeResourcesFit and NodeResourcesBalancedAllocation. */
final class ResourceArguments {
    private ResourceArguments() {}

    static FilterPlugin filter(StrictFields args) {
        Set<String> groups = texts(args, "ignoredResourceGroups");
        if (groups.stream().anyMatch(group -> group.contains("/"))) {
            throw args.fault("ignoredResourceGroups", "a group is the part of a resource's name before the slash");
        }
        return new NodeResourcesFit(texts(args, "ignoredResources"), groups);
    }

    private static Set<String> texts(StrictFields args, String field) {
        return Set.copyOf(args.list(field, Object::toString).orElse(List.of()));
    }

    static ScorePlugin score(StrictFields strategy) {
        strategy.withOnly("type", "resources", "requestedToCapacityRatio");
        return new ResourceScore(
                switch (strategy.oneOf("type", "LeastAllocated", "MostAllocated", "RequestedToCapacityRatio")) {
                    case "LeastAllocated" -> new ScoringStrategy.LeastAllocated();
                    case "MostAllocated" -> new ScoringStrategy.MostAllocated();
                    default -> ratio(strategy.child("requestedToCapacityRatio").withOnly("shape"));
                },
                resources(strategy, 100));
    }

    /** A weight of zero, like none, means one. */
    static List<ScoredResource> resources(StrictFields args, int heaviest) {
        List<StrictFields> listed = args.children("resources");
        return listed.isEmpty()
                ? ScoredResource.DEFAULT
                : listed.stream()
                        .map(entry -> new ScoredResource(
                                entry.withOnly("name", "weight").requiredText("name"),
                                Math.max(1, entry.integer("weight", 0, heaviest).orElse(1))))
                        .toList();
    }

    static ScoringStrategy ratio(StrictFields args) {
        List<RequestedToCapacityRatio.Point> points = new ArrayList<>();
        for (StrictFields entry : args.children("shape")) {
            int utilization = entry.withOnly("utilization", "score")
                    .integer("utilization", 0, 100)
                    .orElse(0);
            if (!points.isEmpty()
                    && utilization <= points.get(points.size() - 1).utilization()) {
                throw entry.fault("utilization", "must be greater than that of the point before");
            }
            points.add(new RequestedToCapacityRatio.Point(
                    utilization, entry.integer("score", 0, 10).orElse(0)));
        }
        if (points.isEmpty()) {
            throw args.fault("shape", "needs at least one point");
        }
        return new RequestedToCapacityRatio(points);
    }
}
