package dev.stowage.simulator.config;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.internal.plugins.noderesources.NodeResourcesFit;
import dev.stowage.simulator.internal.plugins.noderesources.ResourceScore;
import dev.stowage.simulator.internal.plugins.noderesources.ScoredResource;
import dev.stowage.simulator.internal.plugins.noderesources.ScoringStrategy;
import dev.stowage.simulator.internal.plugins.noderesources.ScoringStrategy.RequestedToCapacityRatio;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the arguments of NodeResourcesFit and NodeResourcesBalancedAllocation. */
final class ResourceArguments {
    private ResourceArguments() {}

    static FilterPlugin filter(Section args) {
        for (Section group : args.get("ignoredResourceGroups").items()) {
            if (group.text().contains("/")) {
                throw group.fault("a group is the part of a resource's name before the slash");
            }
        }

        return new NodeResourcesFit(texts(args.get("ignoredResources")), texts(args.get("ignoredResourceGroups")));
    }

    private static Set<String> texts(Section list) {
        return list.items().stream().map(Section::text).collect(Collectors.toSet());
    }

    static ScorePlugin score(Section strategy) {
        strategy.withOnly("type", "resources", "requestedToCapacityRatio");
        return new ResourceScore(
                switch (strategy.get("type").oneOf("LeastAllocated", "MostAllocated", "RequestedToCapacityRatio")) {
                    case "LeastAllocated" -> new ScoringStrategy.LeastAllocated();
                    case "MostAllocated" -> new ScoringStrategy.MostAllocated();
                    default ->
                        ratio(strategy.get("requestedToCapacityRatio")
                                .withOnly("shape")
                                .get("shape"));
                },
                resources(strategy.get("resources"), 100));
    }

    /** A weight of zero, like none, means one. */
    static List<ScoredResource> resources(Section list, int heaviest) {
        return list.items().isEmpty()
                ? ScoredResource.DEFAULT
                : list.items().stream()
                        .map(entry -> new ScoredResource(
                                entry.withOnly("name", "weight").get("name").text(),
                                Math.max(
                                        1,
                                        entry.get("weight").number(0, heaviest).orElse(1))))
                        .toList();
    }

    static ScoringStrategy ratio(Section shape) {
        List<RequestedToCapacityRatio.Point> points = new ArrayList<>();
        for (Section entry : shape.items()) {
            int utilization = entry.withOnly("utilization", "score")
                    .get("utilization")
                    .number(0, 100)
                    .orElse(0);
            if (!points.isEmpty()
                    && utilization <= points.get(points.size() - 1).utilization()) {
                throw entry.get("utilization").fault("must be greater than that of the point before");
            }
            points.add(new RequestedToCapacityRatio.Point(
                    utilization, entry.get("score").number(0, 10).orElse(0)));
        }
        if (points.isEmpty()) {
            throw shape.fault("needs at least one point");
        }
        return new RequestedToCapacityRatio(points);
    }
}
