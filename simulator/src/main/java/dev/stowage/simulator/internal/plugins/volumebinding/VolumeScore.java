package dev.stowage.simulator.internal.plugins.volumebinding;

import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.internal.plugins.noderesources.ScoringStrategy;
import dev.stowage.snapshot.model.Behaviour;
import java.util.Collection;

/** VolumeBinding's score: for each class, how much of a node's volumes or free space the pod's waiting claims would use. */
public record VolumeScore(ScoringStrategy strategy) implements ScorePlugin {
    /** The bytes that claims ask for, and those of the volumes or the space that they would get. */
    record Share(long requested, long offered) {
        Share plus(Share other) {
            return new Share(requested + other.requested, offered + other.offered);
        }
    }

    @Override
    public String name() {
        return "VolumeBinding";
    }

    @Override
    public void score(Request request, long[] scores) {
        if (request.cluster().objects().version().has(Behaviour.STORAGE_CAPACITY_SCORING)
                && new VolumeBinding().preFilter(request.pod(), request.cluster()) instanceof VolumeFilter claims
                && !claims.waiting().isEmpty()) {
            for (int i = 0; i < request.nodes().size(); i++) {
                scores[i] = mean(claims.sharesOn(request.nodes().get(i).spec()));
            }
        }
    }

    private long mean(Collection<Share> shares) {
        return Math.round(shares.stream()
                .mapToLong(share -> share.offered() == 0
                        ? strategy.score(1, 1)
                        : strategy.score(Math.min(share.requested(), share.offered()), share.offered()))
                .average()
                .orElse(0));
    }
}
