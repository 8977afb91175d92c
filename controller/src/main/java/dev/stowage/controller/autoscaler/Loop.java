package dev.stowage.controller.autoscaler;

import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.controller.provider.NodeProvider;
import io.vavr.collection.Vector;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;

/** One decision after another. It holds only what may be forgotten, so a new leader starts with a new one. */
final class Loop {
    private final LiveSnapshot live;
    private final NodeProvider provider;
    private final InstantSource clock;
    private final Growing growing;
    private final Shrinking shrinking;

    Loop(
            LiveSnapshot live,
            Policy policy,
            NodeProvider provider,
            ClusterApi api,
            BooleanSupplier mayAct,
            Metrics metrics,
            InstantSource clock) {
        this.live = live;
        this.provider = provider;
        this.clock = clock;
        Actions actions = new Actions(provider, api, mayAct, metrics, clock);
        growing = new Growing(live.queue(), policy, actions, metrics);
        shrinking = new Shrinking(policy, api, actions, metrics);
    }

    /** Returns the warnings about the cluster and its groups. */
    Vector<String> runOnce() {
        Fleet fleet = growing.run(() -> new Fleet(live.view(), provider));
        shrinking.run(fleet, growing.startingNodes(), clock.instant());
        return fleet.groups().warnings().appendAll(fleet.cluster().warnings());
    }
}
