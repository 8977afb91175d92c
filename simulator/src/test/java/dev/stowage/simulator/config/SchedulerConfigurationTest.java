package dev.stowage.simulator.config;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.plugins.noderesources.ResourceScore;
import dev.stowage.simulator.internal.plugins.noderesources.ScoredResource;
import dev.stowage.simulator.internal.plugins.noderesources.ScoringStrategy;
import dev.stowage.simulator.queue.QueueSettings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Pods;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerConfigurationTest {
    private final CoreConverter converter = new CoreConverter();
    private final PodInfo web = converter.pod(pod("web").build());

    @TempDir
    Path folder;

    private SchedulerConfiguration read(String fields) throws IOException {
        return SchedulerConfiguration.read(Files.writeString(
                folder.resolve("config.yaml"),
                "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n" + fields + "\n"));
    }

    private List<String> weights(SchedulerConfiguration configuration) {
        return configuration.profileFor(web).scores().stream()
                .map(score -> score.plugin().name() + "=" + score.weight())
                .toList();
    }

    private Verdict verdict(SchedulerConfiguration configuration, Pods pod) {
        ClusterSnapshot snapshot = new ClusterSnapshot();
        snapshot.addNodeInfo(NodeInfo.of(converter.node(node("n1").build())));
        return configuration.runner().runFiltersOnNode(snapshot, converter.pod(pod.build()), "n1");
    }

    @Test
    void anEmptyConfigurationIsTheDefaultOne() throws IOException {
        SchedulerConfiguration empty = read("leaderElection: {leaderElect: false}");

        assertThat(weights(empty))
                .containsExactlyInAnyOrder(
                        "TaintToleration=3",
                        "NodeAffinity=2",
                        "NodeResourcesFit=1",
                        "PodTopologySpread=2",
                        "InterPodAffinity=2",
                        "NodeResourcesBalancedAllocation=1",
                        "ImageLocality=1",
                        "VolumeBinding=1");
        assertThat(empty.profileFor(web))
                .isEqualTo(SchedulerConfiguration.defaults().profileFor(web));
        assertThat(empty.runner().filtersFor(web))
                .map(FilterPlugin::name)
                .isEqualTo(SchedulerPluginRunner.withDefaultPlugins().filtersFor(web).stream()
                        .map(FilterPlugin::name)
                        .toList());
        assertThat(empty.queueSettings()).isEqualTo(QueueSettings.DEFAULT);
        assertThat(empty.warnings()).isEmpty();
    }

    @Test
    void pluginsWeightsAndArgumentsAreHonoured() throws IOException {
        SchedulerConfiguration configuration = read("""
                podMaxBackoffSeconds: 60
                percentageOfNodesToScore: 80
                profiles:
                - plugins:
                    multiPoint: {disabled: [{name: NodePorts}, {name: DefaultPreemption}], enabled: [{name: ImageLocality, weight: 9}]}
                    filter: {enabled: [{name: InterPodAffinity}]}
                    score: {disabled: [{name: '*'}], enabled: [{name: NodeResourcesFit, weight: 5}]}
                  pluginConfig:
                  - name: NodeResourcesFit
                    args: {scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 2}]}}""");

        assertThat(configuration.profileFor(web))
                .isEqualTo(new Profile(
                        List.of(new Profile.Score(
                                new ResourceScore(
                                        new ScoringStrategy.MostAllocated(), List.of(new ScoredResource("cpu", 2))),
                                5)),
                        OptionalInt.of(80),
                        Optional.empty()));
        assertThat(configuration.runner().filtersFor(web))
                .map(FilterPlugin::name)
                .startsWith("InterPodAffinity", "NodeUnschedulable")
                .doesNotContain("NodePorts");
        assertThat(configuration.queueSettings().maxBackoff()).hasSeconds(60);
        assertThat(configuration.warnings()).isEmpty();
    }

    @Test
    void eachSchedulerNameHasItsOwnProfile() throws IOException {
        SchedulerConfiguration configuration = read("""
                profiles:
                - schedulerName: default-scheduler
                - schedulerName: batch
                  pluginConfig:
                  - name: NodeAffinity
                    args:
                      addedAffinity:
                        requiredDuringSchedulingIgnoredDuringExecution:
                          nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [batch]}]}]""");

        assertThat(verdict(configuration, pod("web")).fits()).isTrue();
        assertThat(verdict(configuration, pod("job").spec(spec -> spec.withSchedulerName("batch")))
                        .reasons())
                .containsExactly("node(s) didn't match scheduler-enforced node affinity");
        assertThat(verdict(configuration, pod("odd").spec(spec -> spec.withSchedulerName("other")))
                        .outcome())
                .isEqualTo(Verdict.Outcome.NOT_EVALUATED);
    }

    @Test
    void onlyExtendedResourcesCanBeIgnoredAndTheRunnerSaysWhichAre() throws IOException {
        SchedulerConfiguration configuration = read("""
                profiles:
                - pluginConfig:
                  - {name: NodeResourcesFit, args: {ignoredResources: [cpu, a.example/x], ignoredResourceGroups: [b.example]}}""");

        assertThat(verdict(
                                configuration,
                                pod("a").cpu("9")
                                        .requests("a.example/x", "1")
                                        .requests("a.example/y", "1")
                                        .requests("b.example/z", "1"))
                        .reasons())
                .containsExactly("Insufficient cpu", "Insufficient a.example/y");
        assertThat(Stream.of("cpu", "a.example/x", "a.example/y", "b.example/z")
                        .filter(name -> configuration.runner().enforces(web, name)))
                .containsExactly("cpu", "a.example/y");
        assertThat(read("profiles: [{plugins: {multiPoint: {disabled: [{name: NodeResourcesFit}]}}}]")
                        .runner()
                        .enforces(web, "cpu"))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            extenders: [{urlPrefix: x}] | extenders[0]: extenders are not called
            profiles: [{plugins: {filter: {enabled: [{name: Coscheduling}]}}}] | filter.enabled[0]: Stowage has no plugin Coscheduling
            profiles: [{plugins: {score: {disabled: [{name: ImageLocalty}]}}}] | did you mean "ImageLocality"?
            profiles: [{plugins: {score: {enabled: [{name: NodePorts}]}}}] | has no score of NodePorts
            profiles: [{plugins: {preFilter: {disabled: [{name: NodePorts}]}}}] | preFilter cannot be switched off alone
            profiles: [{plugins: {multiPoint: {disabled: [{name: SchedulingGates}]}}}] | gates always hold
            profiles: [{pluginConfig: [{name: Trimaran, args: {a: 1}}]}] | knows no arguments of Trimaran
            """)
    void whatCannotBeHonouredGetsAWarning(String fields, String warning) throws IOException {
        assertThat(read(fields).warnings()).singleElement().asString().contains(warning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            extenders: [{urlPrefix: x, filterVerb: filter}] | NOT_EVALUATED
            extenders: [{urlPrefix: x, filterVerb: filter, managedResources: [{name: example.com/fpga}]}] | FITS
            extenders: [{urlPrefix: x, prioritizeVerb: rank}] | FITS
            profiles: [{plugins: {multiPoint: {enabled: [{name: Coscheduling}]}}}] | NOT_EVALUATED
            profiles: [{plugins: {score: {enabled: [{name: Trimaran}]}}}] | FITS
            profiles: [{pluginConfig: [{name: PodTopologySpread, args: {defaultingType: List, defaultConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule}]}}]}] | NOT_EVALUATED
            """)
    void aPodThatAnUnknownRuleCouldRefuseIsNotEvaluated(String fields, Verdict.Outcome outcome) throws IOException {
        assertThat(verdict(read(fields), pod("web")).outcome()).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            profile: [] | profile: unknown field; did you mean "profiles"?
            profiles: {} | profiles: must be a list
            percentageOfNodesToScore: 101 | percentageOfNodesToScore: must be a whole number from 0 to 100
            podInitialBackoffSeconds: 20 | podMaxBackoffSeconds: is 10, but must be at least
            profiles: [{schedulerName: a}, {}] | profiles[1].schedulerName: is required
            profiles: [{schedulerName: a}, {schedulerName: a}] | profiles[1].schedulerName: another profile
            profiles: [{plugins: {score: {enabled: [{name: ImageLocality, weight: x}]}}}] | profiles[0].plugins.score.enabled[0].weight: "x" is not a number
            profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: Most}}}]}] | profiles[0].pluginConfig[0].args.scoringStrategy.type: "Most" is not one of
            profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: RequestedToCapacityRatio}}}]}] | profiles[0].pluginConfig[0].args.scoringStrategy.requestedToCapacityRatio.shape: needs at least one point
            profiles: [{pluginConfig: [{name: NodeAffinity, args: {addedAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: Is}]}}]}}}]}] | profiles[0].pluginConfig[0].args.addedAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].preference.matchExpressions[0].operator: "Is" is not one of
            """)
    void aBadFieldIsNamedWithItsFile(String fields, String message) {
        assertThatThrownBy(() -> read(fields))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("config.yaml:", ": KubeSchedulerConfiguration: " + message);
    }

    @Test
    void aFileWithoutAConfigurationIsRefused() throws IOException {
        Path file =
                Files.writeString(folder.resolve("ns.yaml"), "{apiVersion: v1, kind: Namespace, metadata: {name: a}}");

        assertThatThrownBy(() -> SchedulerConfiguration.read(file))
                .hasMessageContaining("ns.yaml: must hold one KubeSchedulerConfiguration");
    }
}
