package dev.stowage.estimator.groups;

import static dev.stowage.estimator.groups.Inputs.cluster;
import static dev.stowage.estimator.groups.Inputs.group;
import static dev.stowage.estimator.groups.Inputs.groups;
import static dev.stowage.estimator.groups.Inputs.node;
import static dev.stowage.estimator.groups.Inputs.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.estimator.BinpackingNodeEstimator;
import dev.stowage.estimator.Estimate;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceCatalogue;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Seq;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstanceTypesTest {
    private static final String TYPE = "node.kubernetes.io/instance-type: ";

    private static List<String> prices(NodeGroups groups, Cluster cluster) {
        return cluster.state().nodes().stream()
                .map(node -> groups.priceOf(node.spec())
                        .map(BigDecimal::toPlainString)
                        .orElse("unknown"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "m5.large, 1930, 6903, 29, 24",
        "m7g.large, 1930, 6844, 29, 24",
        "c7i.16xlarge, 63770, 112779, 737, 47",
        "e2-standard-4, 3920, 13221, 110, 127",
        "e2-medium, 940, 2764, 110, 15",
        "Standard_D4s_v5, 3860, 11788, 250, 8"
    })
    void aTypeAllocatesWhatItsProviderLeaves(String type, long cpu, long mebibytes, long pods, int volumes) {
        Offering offering = groups(group("g", "instanceType: " + type))
                .all()
                .single()
                .offerings()
                .head();
        Resources size = offering.allocatable();

        assertThat(List.of(size.milliCpu(), size.memory() >> 20, size.get("pods")))
                .containsExactly(cpu, mebibytes, pods);
        assertThat(offering.csiDrivers().values())
                .singleElement()
                .satisfies(driver -> assertThat(driver.attachLimit()).hasValue(volumes));
    }

    @Test
    void aRealNodeOfTheTypeWinsOverTheFormula() {
        Offering offering = groups(
                        node("n1", TYPE + "m5.large", "cpu: 1900m, memory: 7Gi"), group("g", "instanceType: m5.large"))
                .all()
                .single()
                .offerings()
                .head();

        assertThat(offering.allocatable().toMap()).containsEntry("cpu", 1900L).containsEntry("memory", 7L << 30);
    }

    @Test
    void otherTypesKeepTheMembersZonesLabelsAndPodLimitButNotTheirHardware() {
        NodeGroup group = groups(
                        node(
                                "n1",
                                TYPE
                                        + "g5.xlarge, nodepool: g, team: a, nvidia.com/gpu.product: A10G, topology.kubernetes.io/zone: z",
                                "cpu: 3920m, memory: 14Gi, nvidia.com/gpu: 1"),
                        group("g", "instanceTypes: [m6g.large]"))
                .all()
                .single();
        Offering offering = group.offerings().single();

        assertThat(offering.template().spec().labels().toMap())
                .containsEntry("team", "a")
                .containsEntry("topology.kubernetes.io/zone", "z")
                .containsEntry("kubernetes.io/arch", "arm64")
                .doesNotContainKey("nvidia.com/gpu.product");
        assertThat(offering.allocatable().toMap()).containsEntry("pods", 110L).doesNotContainKey("nvidia.com/gpu");
        assertThat(offering.pricePerHour()).contains(new BigDecimal("0.077"));
    }

    @Test
    void aGroupWithoutMembersNamesItselfByThePoolLabelOfTheOthers() {
        NodeGroups groups = groups(
                node("n1", "cloud.google.com/gke-nodepool: apps", "cpu: 2"),
                group("batch", "instanceType: e2-standard-4"));

        assertThat(groups.all().last().offerings())
                .extracting(offering -> offering.label("cloud.google.com/gke-nodepool"))
                .containsOnly("batch");
    }

    @Test
    void theBestOfManyGroupsAreFoundWithoutPackingThemAll() {
        List<String> objects = new ArrayList<>();
        InstanceCatalogue.builtIn()
                .typesOf(Cloud.AZURE)
                .take(150)
                .forEachWithIndex((type, i) -> objects.add(group("g" + i, "instanceType: " + type)));
        IntStream.range(0, 40)
                .forEach(i -> objects.add(pod(
                        "p" + i, "cpu: %dm, memory: %dGi".formatted(300 + 700 * (i % 5), 1 + i % 8), "")));
        Cluster cluster = cluster(objects.toArray(String[]::new));
        NodeGroups groups = NodeGroups.of(cluster);
        Function<Estimate, Seq<String>> bestFive = estimate -> estimate.groups()
                .sorted(GroupEstimate.BEST_FIRST)
                .take(5)
                .map(each -> each.group() + " " + each.costPerHour());

        Estimate quick = new BinpackingNodeEstimator().estimateBest(cluster, groups, 5);

        assertThat(quick.groups()).hasSizeLessThan(100);
        assertThat(bestFive.apply(quick))
                .isEqualTo(bestFive.apply(new BinpackingNodeEstimator().estimate(cluster, groups)));
    }

    @Test
    void whatATemplateStatesWinsOverTheType() {
        Offering offering = groups(group("g", """
                instanceType: m5.large, pricePerHour: 0.05, template: {node: {metadata: {labels: {topology.kubernetes.io/zone: z}},
                  status: {allocatable: {pods: 110}}}}""")).all().single().offerings().single();

        assertThat(offering.allocatable().toMap()).containsEntry("pods", 110L).containsEntry("cpu", 1930L);
        assertThat(offering.zone()).contains("z");
        assertThat(offering.pricePerHour()).contains(new BigDecimal("0.05"));
    }

    @Test
    void nodesArePricedByTheirLabelsAndAnUnknownTypeIsNamed() {
        Cluster cluster = cluster(
                node("n1", TYPE + "m5.large, nodepool: a", "cpu: 2"),
                node("n2", TYPE + "m5.large, eks.amazonaws.com/capacityType: SPOT", "cpu: 2"),
                node("n3", TYPE + "q1.odd, nodepool: b", "cpu: 2"),
                node("n4", TYPE + "m5.large, nodepool: cheap", "cpu: 2"),
                group("cheap", "pricePerHour: 0.01"));
        NodeGroups listed = NodeGroups.of(cluster);
        NodeGroups own = NodeGroups.finder()
                .withCatalogue(InstanceCatalogue.builtIn()
                        .withRows(List.of(Map.of(
                                "name",
                                "m5.large",
                                "vcpu",
                                "2",
                                "memory_mib",
                                "8192",
                                "on_demand_usd",
                                "0.08",
                                "spot_usd",
                                "0.03"))))
                .find(cluster);

        assertThat(prices(listed.only(List.of("a")), cluster)).containsExactly("0.096", "0.096", "unknown", "0.01");
        assertThat(listed.warnings())
                .satisfiesExactly(
                        note -> assertThat(note)
                                .contains(
                                        "list prices of AWS us-east-1 on 2026-07-20",
                                        "spot nodes count at the on-demand price"),
                        note -> assertThat(note).contains("no price for q1.odd"));
        assertThat(prices(own, cluster)).containsExactly("0.08", "0.03", "unknown", "0.01");
        assertThat(own.warnings()).singleElement().asString().contains("q1.odd");
    }

    @Test
    void aFixedGroupCanBeOfferedTheOtherTypesOfItsCloudAndArchitecture() {
        NodeGroups groups = groups(node("n1", TYPE + "m6g.large, nodepool: g, team: a", "cpu: 1930m, memory: 7Gi"));

        assertThat(groups.withOtherTypes(groups.all().single()).offerings())
                .anySatisfy(offering -> assertThat(offering.instanceType()).contains("c7g.4xlarge"))
                .noneSatisfy(offering -> assertThat(offering.instanceType()).contains("m5.large"))
                .allSatisfy(offering -> assertThat(offering.label("team")).isEqualTo("a"));
    }

    @Test
    void aCloudGivesManifestsAGroupOfSteadyTypesAndArmOnlyToThoseWhoAsk() {
        GroupFinder finder = NodeGroups.finder().withCloud(Cloud.GCP);

        assertThat(finder.find(cluster(pod("a", "cpu: 1", ""))).all().single().offerings())
                .hasSizeGreaterThan(300)
                .allSatisfy(offering -> assertThat(List.of(
                                offering.isBurstable(),
                                offering.label("kubernetes.io/arch"),
                                offering.capacityType().orElseThrow()))
                        .containsExactly(false, "amd64", "on-demand"));
        assertThat(finder.find(cluster(pod("a", "cpu: 1", "nodeSelector: {kubernetes.io/arch: arm64}")))
                        .all())
                .extracting(group -> group + " " + group.weight())
                .containsExactly("gcp 1", "gcp-arm64 0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cloud.google.com/gke-spot: 'true'|gcp-spot",
                "karpenter.sh/capacity-type: spot|gcp-spot",
                "node.kubernetes.io/instance-type: e2-medium|gcp-by-type",
                "node.kubernetes.io/instance-type: n2-standard-2|gcp"
            })
    void aCloudGivesSpotAndBurstableNodesToThePodsThatSelectThem(String selector, String group) {
        Cluster cluster = cluster(pod("a", "cpu: 500m", "nodeSelector: {" + selector + "}"));
        Plan plan = new Planner()
                .plan(cluster, NodeGroups.finder().withCloud(Cloud.GCP).find(cluster));

        assertThat(plan.scaleUps().single().group().name()).isEqualTo(group);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "instanceType: m5.larg|spec.instanceType: \"m5.larg\" is not in the catalogue; add it with --catalogue; did you mean \"m5.large\"?",
                "instanceType: [m5.large]|spec.instanceType: must be the name of one type",
                "instanceTypes: []|spec.instanceTypes: must list a type",
                "instanceTypes: [m5.large, c5.large], pricePerHour: 1|spec.pricePerHour: cannot hold for several"
            })
    void aBadChoiceOfTypesIsRefused(String spec, String message) {
        assertThatThrownBy(() -> groups(group("g", spec))).hasMessageContaining("NodeGroup g: " + message);
    }
}
