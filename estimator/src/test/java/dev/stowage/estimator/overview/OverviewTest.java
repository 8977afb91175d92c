package dev.stowage.estimator.overview;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.TestFiles;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class OverviewTest {
    private static Nodes machine(String name) {
        return node(name).pool("apps").cpu("4").has("memory", "32Gi");
    }

    private static HasMetadata pricedGroup() {
        return machine("apps").group(Map.of("pricePerHour", 0.8));
    }

    private static Overview of(HasMetadata... objects) {
        return Overview.of(Cluster.of(List.of(objects)));
    }

    @Test
    void namespacesAndTheIdlePartShareTheBill() {
        Overview overview = of(
                pricedGroup(),
                machine("n1").build(),
                machine("n2").build(),
                pod("web").in("shop").cpu("2").memory("16Gi").on("n1").build(),
                pod("db").in("data").cpu("1").on("n2").build(),
                pod("waiting").cpu("64").build());

        assertThat(overview.total().costPerHour().orElseThrow()).isEqualByComparingTo("1.6");
        assertThat(overview.namespaces())
                .extracting(
                        NamespaceUse::namespace,
                        use -> use.costPerHour().orElseThrow().doubleValue())
                .containsExactly(tuple("shop", 0.4), tuple("data", 0.1));
        assertThat(overview.total().idleCostPerHour()).isEqualByComparingTo("1.1");
        assertThat(overview.pendingPods()).isEqualTo(1);
    }

    @Test
    void aNodeWithoutAPriceIsNamedAndNeverFree() {
        Overview overview =
                of(pricedGroup(), machine("n1").build(), node("stray").build());

        assertThat(overview.total().costPerHour()).isEmpty();
        assertThat(overview.total().knownCostPerHour()).isEqualByComparingTo("0.8");
        assertThat(overview.groups().map(NodeTotals::group)).containsExactly(Optional.of("apps"), Optional.empty());
        assertThat(overview.warnings()).anyMatch(warning -> warning.endsWith("without a known price: stray"));
    }

    @Test
    void anOvercommittedNodeCostsNoMoreThanItsPrice() {
        Overview overview = of(
                pricedGroup(),
                machine("n1").build(),
                pod("a").cpu("12").memory("32Gi").on("n1").build());

        assertThat(overview.namespaces().head().costPerHour().orElseThrow()).isEqualByComparingTo("0.8");
        assertThat(overview.total().idleCostPerHour()).isZero();
    }

    @Test
    void gpusAreCountedByKindAndSlicesApartFromCards() {
        Overview overview = of(
                node("a").label("accelerator", "l4").has("nvidia.com/gpu", "4").build(),
                node("b").label("accelerator", "l4").has("nvidia.com/gpu", "4").build(),
                node("c")
                        .has("nvidia.com/mig-1g.5gb", "7")
                        .has("aliyun.com/gpu-mem", "40")
                        .build(),
                pod("train").requests("nvidia.com/gpu", "1").on("a").build());

        assertThat(overview.gpus())
                .extracting(GpuUse::kind, GpuUse::total, GpuUse::free, GpuUse::nodes, GpuUse::wholeNodes)
                .containsExactly(tuple("l4", 8L, 7L, 2, 1), tuple("nvidia.com/mig-1g.5gb", 7L, 7L, 1, 1));
    }

    @Test
    void gpusOfADriverAreCountedByTheirClaims() {
        Cluster cluster = Cluster.read(List.of(TestFiles.example("gpu/cluster.yaml")));
        long allocated = cluster.snapshot().objects().dra().claims().stream()
                .filter(claim -> claim.isAllocated())
                .mapToLong(claim -> claim.allocation().results().size())
                .sum();

        assertThat(allocated).isPositive();
        assertThat(Overview.of(cluster)
                        .gpus()
                        .map(use -> use.total() - use.free())
                        .sum())
                .isEqualTo(allocated);
    }

    @Test
    void podsThatRequestNothingAreListed() {
        Overview overview = of(
                machine("n1").build(),
                pod("free-rider").on("n1").build(),
                pod("modest").memory("1Mi").on("n1").build());

        assertThat(overview.podsWithoutRequests().map(PodInfo::name)).containsExactly("free-rider");
    }
}
