package dev.stowage.snapshot;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SnapshotStoreContractTest {
    private static final CoreConverter CONVERTER = new CoreConverter();
    private static final PodInfo WEB = CONVERTER.pod(pod("web-1").cpu("1").build());

    private static NodeInfo empty(String name) {
        return NodeInfo.of(CONVERTER.node(node(name).build()));
    }

    private static ClusterSnapshot snapshot(StoreKind kind) {
        ClusterSnapshot snapshot = new ClusterSnapshot(kind);
        snapshot.setClusterState(List.of(empty("a"), empty("b"), empty("c")), ClusterObjects.EMPTY);
        return snapshot;
    }

    @ParameterizedTest
    @EnumSource
    void aPodTakesItsRequestsAndGivesThemBack(StoreKind kind) {
        ClusterSnapshot snapshot = snapshot(kind);

        snapshot.forceAddPod(WEB, "b");
        assertThat(snapshot.nodeInfo("b").free("cpu")).isEqualTo(3000);

        assertThat(snapshot.removePod(WEB.key(), "b")).isEqualTo(WEB);
        assertThat(snapshot.nodeInfo("b").requested()).isEqualTo(Resources.NONE);
    }

    @ParameterizedTest
    @EnumSource
    void aRevertPutsARemovedNodeBackInItsPlace(StoreKind kind) {
        ClusterSnapshot snapshot = snapshot(kind);

        Fork fork = snapshot.fork();
        snapshot.removeNodeInfo("a");
        snapshot.addNodeInfo(empty("a"));
        assertThat(snapshot.listNodeInfos()).extracting(NodeInfo::name).containsExactly("b", "c", "a");
        fork.close();

        assertThat(snapshot.listNodeInfos()).extracting(NodeInfo::name).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @EnumSource
    void anOuterForkRevertsWhatAnInnerOneCommitted(StoreKind kind) {
        ClusterSnapshot snapshot = snapshot(kind);

        Fork outer = snapshot.fork();
        try (Fork inner = snapshot.fork()) {
            snapshot.forceAddPod(WEB, "a");
            snapshot.update(objects -> objects.withNamespace("shop", Labels.NONE));
            inner.commit();
        }
        assertThat(snapshot.nodeInfo("a").pods()).containsExactly(WEB);
        outer.revert();

        assertThat(snapshot.nodeInfo("a").pods()).isEmpty();
        assertThat(snapshot.objects()).isEqualTo(ClusterObjects.EMPTY);
    }

    @ParameterizedTest
    @EnumSource
    void aFailedOperationChangesNothing(StoreKind kind) {
        ClusterSnapshot snapshot = snapshot(kind);
        List<NodeInfo> before = snapshot.listNodeInfos();

        assertThatThrownBy(() -> snapshot.addNodeInfo(empty("a").withPod(WEB)))
                .hasMessageContaining("already has a node named a");
        assertThatThrownBy(() -> snapshot.forceAddPod(WEB, "z")).hasMessageContaining("no node named z");
        assertThatThrownBy(() -> snapshot.removePod(WEB.key(), "a")).hasMessageContaining("has no pod default/web-1");
        assertThatThrownBy(() -> snapshot.setClusterState(List.of(empty("x"), empty("x")), ClusterObjects.EMPTY))
                .isInstanceOf(IllegalArgumentException.class);

        assertThat(snapshot.listNodeInfos()).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource
    void forksEndInnermostFirstAndOnlyOnce(StoreKind kind) {
        ClusterSnapshot snapshot = snapshot(kind);
        Fork outer = snapshot.fork();
        Fork inner = snapshot.fork();

        assertThatThrownBy(outer::commit).hasMessageContaining("still open");
        inner.commit();
        assertThatThrownBy(inner::revert).hasMessageContaining("already ended");
    }

    @ParameterizedTest
    @EnumSource
    void aFrozenSnapshotSeesNoLaterChange(StoreKind kind) {
        ClusterSnapshot snapshot = snapshot(kind);
        FrozenSnapshot frozen = snapshot.tryOut(() -> {
            snapshot.forceAddPod(WEB, "a");
            return snapshot.freeze();
        });

        frozen.open().removeNodeInfo("a");

        assertThat(frozen.open().nodeInfo("a").pods()).containsExactly(WEB);
    }
}
