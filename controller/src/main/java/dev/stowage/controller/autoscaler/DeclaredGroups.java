package dev.stowage.controller.autoscaler;

import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.model.InputException;
import java.time.InstantSource;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Finds, before any cluster is asked, the mistakes in NodeGroup objects that would make every loop fail. */
final class DeclaredGroups {
    private DeclaredGroups() {}

    static void check(List<Declaration> groups) {
        if (groups.isEmpty()) {
            throw new InputException(
                    "there is no NodeGroup object; the autoscaler manages only the groups that are declared, or those of --provider cluster-api");
        }
        for (Declaration group : groups) {
            JsonNode spec = JsonMapper.shared()
                    .valueToTree(group.object().getAdditionalProperties())
                    .path("spec");
            // One that takes its template from its members can be read only with them.
            boolean canBeEmpty = spec.path("template").hasNonNull("node")
                    || spec.path("minSize").asInt(0) < 1;
            if (canBeEmpty) {
                try {
                    new LiveSnapshot(List.of(group), SchedulerPluginRunner.withDefaultPlugins(), InstantSource.system())
                            .view()
                            .groups();
                } catch (InputException problem) {
                    if (spec.path("template").hasNonNull("node")
                            || !problem.field().equals("spec.template.node")) {
                        throw problem;
                    }
                    throw new InputException(
                                    "is required unless minSize is at least 1, since a group that has shrunk to nothing has no member to copy")
                            .inField(problem.field())
                            .inObject("NodeGroup " + group.name())
                            .at(group.location());
                }
            }
        }
    }
}
