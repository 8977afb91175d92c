package dev.stowage.estimator.drain;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.drain.Rehearsal;
import dev.stowage.simulator.loop.SchedulerRun.Settled;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.Pods;
import java.util.List;
import org.junit.jupiter.api.Test;

class RefusedPodsTest {
    @Test
    void aPodThatBindsOnANewNodeOpensAnOldOneForItsPartner() {
        Cluster cluster = Cluster.of(List.of(
                node("old").zone("a").cpu("1").build(),
                node("new").zone("a").cpu("2").build(),
                pod("cache").label("app", "cache").cpu("2").build(),
                pod("reader").cpu("1").near("cache", Pods.ZONE).build(),
                pod("large").cpu("3").build()));
        Settings settings = Settings.defaults().at(cluster);
        Rehearsal rehearsal = new Rehearsal(cluster, settings, new EvictionRules(cluster, settings));

        Settled settled = rehearsal.bindRefused(cluster.snapshot(), cluster.pendingPods(), List.of("new"));

        assertThat(settled.bound())
                .map(one -> one.pod().name() + " on " + one.node())
                .containsExactly("cache on new", "reader on old");
        assertThat(settled.stranded()).map(one -> one.pod().name()).containsExactly("large");
    }
}
