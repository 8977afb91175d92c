package dev.stowage.estimator.groups;

import static dev.stowage.estimator.groups.Inputs.cluster;
import static dev.stowage.estimator.groups.Inputs.daemonSet;
import static dev.stowage.estimator.groups.Inputs.groups;
import static dev.stowage.estimator.groups.Inputs.node;
import static dev.stowage.estimator.groups.Inputs.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.estimator.timeline.ClusterSimulator;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.snapshot.model.Resources;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodePoolsTest {
    private static final String AWS = "karpenter.k8s.aws/instance-";
    private static final String ON_DEMAND = in("karpenter.sh/capacity-type", "on-demand");
    private static final String ONE_ZONE = in("topology.kubernetes.io/zone", "us-east-1a");
    private static final String M5_LARGE =
            in("node.kubernetes.io/instance-type", "m5.large") + "," + ON_DEMAND + "," + ONE_ZONE;
    private static final String MEMBER = "karpenter.sh/nodepool: p, node.kubernetes.io/instance-type: m5.large";

    private static String in(String key, String values) {
        return "{key: %s, operator: In, values: [%s]}".formatted(key, values);
    }

    private static String pool(String requirements) {
        return pool(requirements, "", "");
    }

    private static String pool(String requirements, String claim, String spec) {
        return """
                {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {%s template: {metadata: {labels: {team: a}},
                 spec: {%s requirements: [%s], nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: c}}}}}""".formatted(spec.isEmpty() ? "" : spec + ",", claim.isEmpty() ? "" : claim + ",", requirements);
    }

    private static String nodeClass(String spec, String status) {
        return "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: c}, spec: {%s}, status: {%s}}"
                .formatted(spec, status);
    }

    private static String claim(String created, String status) {
        return """
                {apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: p-abcde, uid: u, creationTimestamp: '%s',
                 labels: {%s, team: a, topology.kubernetes.io/zone: us-east-1a}}, status: {%s}}""".formatted(created, MEMBER, status);
    }

    private static Plan plan(String... objects) {
        return new Planner().plan(cluster(objects));
    }

    @Test
    void aPoolOffersEachTypeZoneAndCapacityTypeThatItAllows() {
        NodeGroup group = groups(
                        pool(
                                in(AWS + "family", "m5, c5") + ",{key: " + AWS
                                        + "cpu, operator: Lte, values: ['4']},{key: " + AWS
                                        + "memory, operator: Gt, values: ['8192']},{key: failure-domain.beta.kubernetes.io/zone, operator: NotIn, values: [z2]}"),
                        nodeClass(
                                "",
                                "subnets: [{zone: z1, zoneID: i1}, {zone: z2, zoneID: i2}, {zone: z3, zoneID: i3}]"))
                .all()
                .single();

        assertThat(group.offerings())
                .extracting(Offering::toString)
                .containsExactly(
                        "p m5.xlarge z1 on-demand",
                        "p m5.xlarge z1 spot",
                        "p m5.xlarge z3 on-demand",
                        "p m5.xlarge z3 spot");
        assertThat(group.offerings().last().template().spec().labels().toMap())
                .containsEntry("team", "a")
                .containsEntry("topology.k8s.aws/zone-id", "i3")
                .containsEntry("topology.ebs.csi.aws.com/zone", "z3")
                .containsEntry(AWS + "generation", "5")
                .containsEntry("kubernetes.io/os", "linux");
    }

    @Test
    void anOfferingAgreesWithItsTemplateOnDaemonSets() {
        NodeGroup group = groups(
                        pool(in(AWS + "family", "m5, m6g") + "," + in(AWS + "size", "large") + "," + ONE_ZONE),
                        daemonSet("arm", "kubernetes.io/arch: arm64"),
                        daemonSet("spot", "karpenter.sh/capacity-type: spot"))
                .all()
                .single();

        assertThat(group.offerings())
                .extracting(offering -> offering.daemonRequests().milliCpu())
                .containsExactly(0L, 100L, 100L, 200L);
        assertThat(group.offerings())
                .allSatisfy(offering -> assertThat(offering.daemons())
                        .allMatch(daemon -> daemon.shape()
                                .nodeRules()
                                .selects(offering.template().spec())));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "|1930|6903|29|17",
                "kubelet: {maxPods: 110}|1930|6903|110|17",
                "kubelet: {maxPods: 110}, amiSelectorTerms: [{alias: bottlerocket@latest}]|1930|6012|110|17",
                "kubelet: {podsPerCore: 5}|1930|6903|10|17",
                "kubelet: {kubeReserved: {memory: 1Gi}, systemReserved: {cpu: 100m}}|1830|6453|29|17",
                "kubelet: {evictionHard: {memory.available: 5%, nodefs.available: 4Gi}, evictionSoft: {memory.available: 50%}}|1930|6624|29|15",
                "blockDeviceMappings: [{deviceName: /dev/xvdc, ebs: {volumeSize: 9Gi}}, {deviceName: /dev/xvda, ebs: {volumeSize: 100Gi}}]|1930|6903|29|89"
            })
    void theNodeClassSetsTheKubeletAndTheDisk(String spec, long cpu, long mebibytes, long pods, long gibibytes) {
        Resources size = groups(pool(M5_LARGE), nodeClass(spec == null ? "" : spec, ""))
                .all()
                .single()
                .offerings()
                .single()
                .allocatable();

        assertThat(List.of(size.milliCpu(), size.memory() >> 20, size.get("pods"), size.get("ephemeral-storage") >> 30))
                .containsExactly(cpu, mebibytes, pods, gibibytes);
    }

    @Test
    void aPoolOfTheBetaApiSetsTheKubeletItself() {
        String beta = pool(M5_LARGE, "kubelet: {maxPods: 10}", "").replace("karpenter.sh/v1,", "karpenter.sh/v1beta1,");

        assertThat(groups(beta, nodeClass("", ""))
                        .all()
                        .single()
                        .offerings()
                        .single()
                        .allocatable()
                        .get("pods"))
                .isEqualTo(10);
    }

    @Test
    void aPodMustTolerateTaintsButNotStartupTaints() {
        String tainted = pool(
                M5_LARGE, "taints: [{key: t, effect: NoSchedule}], startupTaints: [{key: s, effect: NoSchedule}]", "");
        Plan plan = plan(
                tainted, pod("a", "cpu: 1", "tolerations: [{key: t, operator: Exists}]"), pod("b", "cpu: 100m", ""));

        assertThat(plan.nodes()).isEqualTo(1);
        assertThat(plan.unplaced().flatMap(unplaced -> unplaced.pods()).single().name())
                .isEqualTo("b");
    }

    @Test
    void aPodChoosesTheValueOfALabelThatThePoolLeavesOpen() {
        Plan plan = plan(
                pool(M5_LARGE + ",{key: tenant, operator: Exists}"),
                pod("a", "cpu: 100m", "nodeSelector: {tenant: x}"),
                pod("b", "cpu: 100m", "nodeSelector: {tenant: z}"),
                pod("c", "cpu: 100m", "nodeSelector: {undefined: x}"));

        assertThat(plan.nodes()).isEqualTo(2);
        assertThat(plan.unplaced().flatMap(unplaced -> unplaced.pods()).single().name())
                .isEqualTo("c");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "limits: {cpu: 6}|2",
                "limits: {cpu: 5900m}|1",
                "limits: {nodes: 2}|1",
                "limits: {memory: 0}|0",
                "replicas: 1|0",
                "weight: 1|3"
            })
    void limitsCountTheCapacityOfOldAndNewNodes(String spec, int nodes) {
        Plan plan = plan(
                pool(M5_LARGE, "", spec),
                node(
                        "n1",
                        "labels: {" + MEMBER + "}",
                        "unschedulable: true",
                        "capacity: {cpu: 2, memory: 7577Mi, pods: 29}, allocatable: {cpu: 1930m, memory: 6903Mi, pods: 29}"),
                pod("a", "cpu: 1", ""),
                pod("b", "cpu: 1", ""),
                pod("c", "cpu: 1", ""));

        assertThat(plan.nodes()).isEqualTo(nodes);
    }

    @Test
    void enoughTypesMustBeAbleToHoldEachNodesPods() {
        String twoFamilies = pool(in("node.kubernetes.io/instance-type", "c5.large, m5.large, m5.4xlarge") + ","
                + ON_DEMAND + "," + ONE_ZONE + ",{key: " + AWS + "family, operator: Exists, minValues: 2}");
        // The scheduler knows no minValues, and would bind the picky pod to an m5 that is bought for another.
        Plan plan = new Planner(Settings.defaults().assumePacked())
                .plan(cluster(
                        twoFamilies,
                        pod("a", "cpu: 100m, memory: 2Gi", ""),
                        pod("b", "cpu: 100m, memory: 2Gi", ""),
                        pod("large", "cpu: 8", ""),
                        pod("picky", "cpu: 100m", "nodeSelector: {" + AWS + "family: m5}")));

        assertThat(plan.nodes())
                .as("one m5.large would hold both, but no c5 would")
                .isEqualTo(2);
        assertThat(plan.unplaced().flatMap(unplaced -> unplaced.pods()))
                .extracting(pod -> pod.name())
                .containsExactlyInAnyOrder("large", "picky");
        assertThat(plan.unplaced())
                .allSatisfy(unplaced -> assertThat(unplaced.toString()).contains("minValues of 2"));
    }

    @ParameterizedTest
    @CsvSource({
        "eks.amazonaws.com, NodeClass, eks.amazonaws.com/instance-family, m6i, m6i.large",
        "karpenter.azure.com, AKSNodeClass, karpenter.azure.com/sku-family, F, Standard_F2s_v2",
        "karpenter.k8s.gcp, GCENodeClass, karpenter.k8s.gcp/instance-family, n2, n2-standard-2"
    })
    void otherProvidersPoolsHaveTheirOwnLabels(String apiGroup, String kind, String key, String value, String type) {
        Plan plan = plan(
                pool(in(key, value))
                        .replace(
                                "group: karpenter.k8s.aws, kind: EC2NodeClass",
                                "group: " + apiGroup + ", kind: " + kind),
                pod("a", "cpu: 1, memory: 1500Mi", ""));

        assertThat(plan.scaleUps().single().newNodes().single().offering().instanceType())
                .contains(type);
    }

    @Test
    void aPoolThatCannotMeetItsMinValuesLaunchesNothing() {
        Plan plan = plan(
                pool(M5_LARGE + ",{key: " + AWS + "family, operator: Exists, minValues: 2}"), pod("a", "cpu: 1", ""));

        assertThat(plan.nodes()).isZero();
        assertThat(plan.unplaced().single().toString()).contains("minValues of 2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2026-03-20T11:59:00Z|providerID: i-1, allocatable: {cpu: 1930m, memory: 6Gi, pods: 29}|0",
                "2026-03-20T11:59:00Z|providerID: i-1|0",
                "2026-03-20T11:00:00Z|providerID: i-1|1",
                "2026-03-20T11:59:00Z|providerID: i-1, nodeName: not-listed-yet|0",
                "2026-03-20T11:59:00Z|providerID: i-1, nodeName: gone, conditions: [{type: Initialized, status: 'True'}]|1",
                "2026-03-20T11:59:00Z|conditions: [{type: Launched, status: 'False'}]|1"
            })
    void aLaunchedNodeClaimIsANodeOnItsWayForAWhile(String created, String status, int nodes) {
        String clock =
                "{apiVersion: v1, kind: Namespace, metadata: {name: x, uid: x, creationTimestamp: '2026-03-20T12:00:00Z'}}";

        assertThat(plan(pool(M5_LARGE), claim(created, status), clock, pod("a", "cpu: 1", ""))
                        .nodes())
                .isEqualTo(nodes);
    }

    @Test
    void aNodeClaimAndItsNodeAreOneMachineBeforeTheClaimNamesIt() {
        String joined = node(
                "n1",
                "labels: {" + MEMBER + "}",
                "providerID: i-1",
                "allocatable: {cpu: 1930m, memory: 6Gi, pods: 29}");

        assertThat(plan(
                                pool(M5_LARGE),
                                claim("2026-03-20T11:59:00Z", "providerID: i-1"),
                                joined,
                                pod("a", "cpu: 1", ""),
                                pod("b", "cpu: 1", ""))
                        .nodes())
                .isOne();
    }

    @Test
    void ofTwoEqualPoolsTheLaterNameGetsAllTheNodes() {
        Plan plan = plan(
                pool(M5_LARGE),
                pool(M5_LARGE).replace("name: p", "name: q"),
                pod("a", "cpu: 1", ""),
                pod("b", "cpu: 1", ""));

        assertThat(plan.scaleUps().single().group().name()).isEqualTo("q");
        assertThat(plan.nodes()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"eu-west-1a, eu-west-1d, 1", "eu-west-1a, us-east-1a, 0", ", eu-west-1d, 1"})
    void aPoolThatListsNoZonesHasThoseOfItsRegionThatPodsAskFor(String ofNode, String asked, int nodes) {
        Plan plan = plan(
                pool(ON_DEMAND),
                node("n1", ofNode == null ? "" : "topology.kubernetes.io/zone: " + ofNode, "cpu: 100m"),
                pod("a", "cpu: 1", "nodeSelector: {topology.kubernetes.io/zone: " + asked + "}"));

        assertThat(plan.nodes()).isEqualTo(nodes);
    }

    @Test
    void aPoolThatListsNoZonesFollowsAVolumeToAZoneWithoutNodes() {
        Plan plan = plan(
                pool(ON_DEMAND),
                node("n1", "topology.kubernetes.io/zone: eu-west-1a", "cpu: 8"),
                "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, uid: d, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: v, resources: {requests: {storage: 1Gi}}}, status: {phase: Bound}}",
                """
   {apiVersion: v1, kind: PersistentVolume, metadata: {name: v, uid: v}, spec: {capacity: {storage: 1Gi}, csi: {driver: ebs.csi.aws.com, volumeHandle: v},
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [%s]}]}}}}""".formatted(in("topology.ebs.csi.aws.com/zone", "eu-west-1b")),
                pod("a", "cpu: 1", "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"));

        assertThat(plan.scaleUps().single().newNodes().single().offering().zone())
                .contains("eu-west-1b");
    }

    @Test
    void aPodMaySelectTheNodeClassAndTheWindowsBuild() {
        Plan plan = plan(
                pool(M5_LARGE),
                nodeClass("amiSelectorTerms: [{alias: windows2022@latest}]", ""),
                pod(
                        "a",
                        "cpu: 1",
                        "nodeSelector: {karpenter.k8s.aws/ec2nodeclass: c, node.kubernetes.io/windows-build: 10.0.20348}"));

        assertThat(plan.nodes()).isOne();
    }

    @Test
    void theDaemonSetsOfAksRunOnAPoolsNewNodes() {
        NodeGroup group = groups(
                        pool(in("karpenter.azure.com/sku-name", "Standard_D2s_v5"))
                                .replace("karpenter.k8s.aws, kind: EC2", "karpenter.azure.com, kind: AKS"),
                        node("n1", "kubernetes.azure.com/cluster: shop", "cpu: 2"),
                        daemonSet("cni", "kubernetes.azure.com/cluster: shop"))
                .all()
                .single();

        assertThat(group.offerings())
                .isNotEmpty()
                .allMatch(offering -> offering.daemons().size() == 1);
    }

    @Test
    void aSimulationWaitsForALaunchedNodeClaimAndBillsEachNodeByItsType() {
        Simulation run = new ClusterSimulator()
                .simulate(cluster(
                        pool(M5_LARGE),
                        claim("2026-03-20T11:59:00Z", "providerID: i-1"),
                        pod("a", "cpu: 1", ""),
                        pod("b", "cpu: 1", "")));

        assertThat(run.nodesAdded()).isOne();
        assertThat(run.nodes())
                .hasSize(2)
                .allSatisfy(node -> assertThat(node.cost()).isPresent());
        assertThat(run.pods())
                .hasSize(2)
                .allSatisfy(pod -> assertThat(pod.boundAt()).isPresent());
    }

    @Test
    void theProvenBoundCountsTheZonesThatASpreadNeeds() {
        String spread =
                "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}}]";
        Function<String, String> replica =
                name -> pod(name, "cpu: 100m", spread).replace("metadata: {", "metadata: {labels: {app: a}, ");
        Plan plan = new Planner()
                .assumePacked()
                .withStrategy(Strategy.TIGHT)
                .plan(cluster(
                        pool(in("node.kubernetes.io/instance-type", "m5.large")),
                        replica.apply("a"),
                        replica.apply("b"),
                        replica.apply("c")));

        assertThat(plan.costPerHour().orElseThrow()).isEqualByComparingTo("0.288");
        assertThat(plan.costLowerBound().orElseThrow().doubleValue()).isBetween(0.287, 0.288);
    }

    @Test
    void aPoolLaunchesAMembersTypeThatTheCatalogueLacksOnlyForPodsThatSelectIt() {
        String both = pool(in(AWS + "family", "m5, q1"));
        String member = node(
                "n1",
                "labels: {karpenter.sh/nodepool: p, node.kubernetes.io/instance-type: q1.odd, " + AWS + "family: q1}",
                "unschedulable: true",
                "allocatable: {cpu: 2, memory: 4Gi, pods: 9}");

        assertThat(plan(both, member, pod("a", "cpu: 1", "")).costPerHour()).isPresent();
        assertThat(plan(both, member, pod("a", "cpu: 1", "nodeSelector: {" + AWS + "family: q1}"))
                        .scaleUps()
                        .single()
                        .newNodes()
                        .single()
                        .offering()
                        .instanceType())
                .contains("q1.odd");
    }

    @Test
    void aLabelOfThePoolsOwnGetsANumberWithinThePoolsAndThePodsBounds() {
        String above =
                "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: tier, operator: Gt, values: ['7']}]}]}}}";

        assertThat(plan(pool(M5_LARGE + ",{key: tier, operator: Gt, values: ['3']}"), pod("a", "cpu: 1", above))
                        .nodes())
                .isOne();
    }

    @Test
    void aSelectorIsSaidToMatchNoneOfAPoolsTypes() {
        Plan plan = plan(
                pool(in(AWS + "family", "m5")),
                pod("a", "cpu: 1", "nodeSelector: {node.kubernetes.io/instance-type: m4.large}"));

        assertThat(plan.unplaced().single().details().single()).endsWith("no other type that it offers matches");
        assertThat(plan.warnings()).anyMatch(warning -> warning.contains("m4.large, which the catalogue lacks"));
    }

    @Test
    void aPlanSaysThatItIsNoForecastOfKarpenter() {
        assertThat(plan(pool(M5_LARGE), pod("a", "cpu: 1", "")).warnings())
                .anyMatch(warning -> warning.contains("Karpenter's own choice may differ"));
    }

    @Test
    void whatCannotBeHonouredIsNamed() {
        NodeGroups groups = groups(
                pool(in(AWS + "family", "m5, q1") + ",{key: " + AWS
                        + "network-bandwidth, operator: NotIn, values: ['1']}"),
                nodeClass("capacityReservationSelectorTerms: [{id: r}]", ""),
                pod("a", "cpu: 1", "nodeSelector: {" + AWS + "ebs-bandwidth: '1'}"));

        assertThat(String.join("\n", groups.warnings()))
                .contains(
                        "instance-family q1, which the catalogue lacks",
                        "network-bandwidth, which the catalogue does not give")
                .contains(
                        "is asked by pods for " + AWS + "ebs-bandwidth",
                        "capacity reservations",
                        "is taken to have the zones us-east-1a, us-east-1b, us-east-1c");
    }

    @Test
    void aPoolOfTypesThatTheCatalogueLacksOffersItsMembersWithoutAPrice() {
        String odd = pool(in("node.kubernetes.io/instance-type", "q1.odd"));

        assertThat(groups(odd).warnings()).anyMatch(warning -> warning.contains("NodePool p is left out"));
        assertThat(groups(
                                odd,
                                node(
                                        "n1",
                                        "karpenter.sh/nodepool: p, node.kubernetes.io/instance-type: q1.odd",
                                        "cpu: 4"))
                        .all()
                        .single()
                        .offerings())
                .singleElement()
                .satisfies(offering -> assertThat(offering.pricePerHour()).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-20T12:00:00Z, Underutilized, 0",
        "2026-03-20T17:00:01Z, Underutilized, 2",
        "2026-03-21T12:00:00Z, Underutilized, 2",
        "2026-03-20T12:00:00Z, Empty, 2"
    })
    void theSmallestBudgetInForceHolds(Instant now, String reason, int nodes) {
        NodeGroup group = groups(
                        pool(
                                M5_LARGE,
                                "",
                                "disruption: {consolidationPolicy: WhenEmpty, budgets: [{nodes: 40%}, {nodes: '0', reasons: [Underutilized], schedule: 0 9 * * mon-fri, duration: 8h}]}"),
                        node("n1", MEMBER, "cpu: 2"),
                        node("n2", MEMBER, "cpu: 2"),
                        node("n3", MEMBER, "cpu: 2"))
                .all()
                .single();

        assertThat(group.disruptableAtOnce(reason, Optional.of(now), 0)).hasValue(nodes);
        assertThat(group.whyNotConsolidated(false)).get().asString().contains("WhenEmpty");
        assertThat(group.whyNotConsolidated(true)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{key: a, operator: in, values: [b]}||spec.template.spec.requirements[0].operator: \"in\" is not one of",
                "{key: a, operator: Gt, values: [b]}||spec.template.spec.requirements[0].values: must be one whole number",
                "{key: a, operator: Exists}|limits: {memory: 2GB}|spec.limits.memory: \"2GB\" is not a quantity",
                "{key: a, operator: Exists}|limit: {cpu: 2}|spec.limit: unknown field; did you mean \"limits\"?"
            })
    void aBadPoolIsRefusedWithItsField(String requirement, String spec, String message) {
        assertThatThrownBy(() -> groups(pool(requirement, "", spec == null ? "" : spec)))
                .hasMessageContaining(":2: NodePool p: " + message);
    }
}
