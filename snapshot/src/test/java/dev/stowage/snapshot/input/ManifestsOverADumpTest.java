package dev.stowage.snapshot.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.testdata.TestFiles;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What admission, autoscalers and the objects that are there already make of a release's manifests. */
class ManifestsOverADumpTest {
    private static final String NODE =
            "{apiVersion: v1, kind: Node, metadata: {name: n1, uid: n1}, status: {allocatable: {cpu: 64, pods: 110}}}";
    private static final String ONE_CORE = "containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]";
    private static final String DEPLOYMENT = "apiVersion: apps/v1, kind: Deployment";
    private static final String STATEFUL_SET = "apiVersion: apps/v1, kind: StatefulSet";
    private static final String OF_DEPLOYMENT =
            "labels: {app: web, pod-template-hash: abc}, ownerReferences: [{kind: ReplicaSet, name: web-abc, controller: true}]";
    private static final String OF_STATEFUL_SET =
            "labels: {app: web, controller-revision-hash: abc}, ownerReferences: [{kind: StatefulSet, name: web, controller: true}]";

    private static String web(String type, String metadata, String spec, String podSpec) {
        return "{%s, metadata: {name: web, %s}, spec: {template: {metadata: {labels: {app: web}}, spec: {%s}}, %s}}"
                .formatted(type, metadata, podSpec, spec);
    }

    private static String running(String metadata, String podSpec) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: web-0, uid: u, %s}, spec: {nodeName: n1, %s}}"
                .formatted(metadata, podSpec);
    }

    private static Cluster read(ClusterLoader loader, String... documents) {
        return loader.read(
                List.of(TestFiles.containing("---\n" + NODE + "\n---\n" + String.join("\n---\n", documents))),
                InputStream.nullInputStream());
    }

    private static Cluster read(String... documents) {
        return read(Cluster.loader(), documents);
    }

    private static PodInfo successorIn(Cluster cluster) {
        return cluster.replacementOf(cluster.snapshot().nodeInfo("n1").pods().head());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sparkoperator.k8s.io/v1beta2    | SparkApplication | spec: {executor: {instances: 9}}         | 1
            elasticsearch.k8s.elastic.co/v1 | Elasticsearch    | spec: {nodeSets: [{name: a, count: 3}]}  | 1
            acid.zalan.do/v1                | postgresql       | spec: {numberOfInstances: 2}             | 1
            pxc.percona.com/v1              | Database         | spec: {size: 3}                          | 1
            argoproj.io/v1alpha1            | Rollout          | spec: {workloadRef: {name: web}}         | 1
            kustomize.config.k8s.io/v1beta1 | Kustomization    | resources: [web.yaml]                    | 1
            cert-manager.io/v1              | Certificate      | spec: {privateKey: {size: 2048}}         | 0
            gateway.networking.k8s.io/v1    | HTTPRoute        | spec: {hostnames: [example.com]}         | 0
            rbac.authorization.k8s.io/v1    | Role             | rules: [{resources: [pods]}]             | 0
            """)
    void anUnknownObjectIsNotEvaluatedIfItMayMakePods(String version, String kind, String fields, int doubts) {
        Cluster cluster = read("{apiVersion: %s, kind: %s, metadata: {name: a}, %s}".formatted(version, kind, fields));

        assertThat(cluster.objectsNotEvaluated()).hasSize(doubts);
        assertThat(cluster.skippedKinds()).hasSize(1 - doubts);
    }

    @ParameterizedTest
    @CsvSource({
        "networking.k8s.io/v1, Ingres, Ingress",
        "rbac.authorization.k8s.io/v1, rolebinding, RoleBinding",
        "batch/v1, Cronjob, CronJob"
    })
    void aMisspeltKindOfAnyBuiltInGroupIsRefused(String version, String kind, String meant) {
        assertThatThrownBy(() -> read("{apiVersion: %s, kind: %s, metadata: {name: a}}".formatted(version, kind)))
                .hasMessageEndingWith("did you mean \"" + meant + "\"?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            helm.sh/hook: test-success               | 0
            helm.sh/hook: "pre-delete, post-upgrade" | 1
            argocd.argoproj.io/hook: PreSync         | 1
            argocd.argoproj.io/hook: SyncFail        | 0
            argocd.argoproj.io/hook: PostDelete      | 0
            """)
    void onlyAHookThatAReleaseRunsMakesPods(String annotation, int pods) {
        assertThat(read(web("apiVersion: batch/v1, kind: Job", "annotations: {" + annotation + "}", "", ONE_CORE))
                        .pendingPods())
                .hasSize(pods);
    }

    @ParameterizedTest
    @CsvSource({"app, 0", "newer, 1"})
    void aCronJobThatIsThereAlreadyCountsOnlyIfItChanges(String image, int pods) {
        String cronJob =
                "{apiVersion: batch/v1, kind: CronJob, metadata: {name: j, %s}, spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: c, image: %s}]}}}}}}";

        assertThat(read(cronJob.formatted("uid: j", "app"), cronJob.formatted("", image))
                        .pendingPods())
                .hasSize(pods);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            autoscaling/v2   | HorizontalPodAutoscaler | ''                                          | 0  | 0
            autoscaling/v1   | HorizontalPodAutoscaler | ''                                          | 20 | 9
            keda.sh/v1alpha1 | ScaledObject            | ''                                          | 0  | 3
            keda.sh/v1alpha1 | ScaledObject            | autoscaling.keda.sh/paused-replicas: "1"    | 5  | 1
            """)
    void anAutoscalerBoundsTheReplicas(String version, String kind, String annotation, int replicas, int pods) {
        String bounds = kind.equals("ScaledObject")
                ? "minReplicaCount: 3, maxReplicaCount: 9"
                : "minReplicas: 3, maxReplicas: 9";
        String autoscaler =
                "{apiVersion: %s, kind: %s, metadata: {name: a, annotations: {%s}}, spec: {scaleTargetRef: {kind: Deployment, name: web}, %s}}"
                        .formatted(version, kind, annotation, bounds);

        assertThat(read(autoscaler, web(DEPLOYMENT, "", "replicas: " + replicas, ONE_CORE))
                        .pendingPods())
                .hasSize(pods);
    }

    @Test
    void anAutoscalerWithoutANamespaceIsRefusedIfItsWorkloadRunsElsewhere() {
        String record = web(DEPLOYMENT, "uid: w, namespace: shop", "replicas: 1", ONE_CORE);
        String autoscaler =
                "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {scaleTargetRef: {kind: Deployment, name: web}, minReplicas: 4, maxReplicas: 9}}";

        assertThatThrownBy(() -> read(record, autoscaler)).hasMessageContaining("--namespace shop");
        assertThat(read(Cluster.loader().inNamespace("shop"), record, autoscaler)
                        .pendingPods())
                .hasSize(4);
    }

    @Test
    void anArgoRolloutKnowsItsPodsWithoutTheirReplicaSet() {
        String rollout = "apiVersion: argoproj.io/v1alpha1, kind: Rollout";
        Cluster cluster = read(
                running(OF_DEPLOYMENT.replace("pod-template-hash", "rollouts-pod-template-hash"), ONE_CORE),
                web(rollout, "uid: w", "replicas: 1", ONE_CORE),
                web(rollout, "", "replicas: 3", ONE_CORE));

        assertThat(cluster.pendingPods())
                .extracting(pod -> pod.workload().kind())
                .containsExactly("Rollout", "Rollout");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hard: {pods: 3}                                                 | ''                             | 3
            hard: {requests.cpu: 4}                                         | requests.cpu: 3                | 1
            hard: {limits.cpu: 100}                                         | ''                             | 0
            hard: {pods: 0}, scopes: [BestEffort]                           | ''                             | 5
            hard: {requests.storage: 35Gi}                                  | ''                             | 3
            hard: {persistentvolumeclaims: 3}                               | persistentvolumeclaims: 1      | 2
            hard: {fast.storageclass.storage.k8s.io/requests.storage: 10Gi} | ''                             | 1
            hard: {slow.storageclass.storage.k8s.io/requests.storage: 0}    | ''                             | 5
            """)
    void aQuotaAdmitsAsManyPodsAsItHasRoomFor(String spec, String used, int admitted) {
        Cluster cluster = read(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, uid: q}, spec: {%s}, status: {used: {%s}}}"
                        .formatted(spec, used),
                web(
                        STATEFUL_SET,
                        "",
                        "replicas: 5, volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: fast, resources: {requests: {storage: 10Gi}}}}]",
                        ONE_CORE));

        assertThat(cluster.pendingPods()).hasSize(admitted);
        assertThat(cluster.refused().stream().flatMap(refusal -> refusal.pods().stream()))
                .hasSize(5 - admitted);
    }

    @Test
    void aPriorityClassThatTheClusterLacksKeepsPodsFromBeingCreated() {
        String manifest = web(DEPLOYMENT, "", "", "priorityClassName: high, " + ONE_CORE);
        String other =
                "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low, uid: l}, value: 1}";

        assertThat(read(other, manifest).refused())
                .extracting(RefusedPods::reason)
                .containsExactly("there is no PriorityClass high");
        assertThat(read(manifest).pendingPods()).hasSize(1);
    }

    @Test
    void anUnknownRuntimeClassLeavesTheAnswerIncompleteUnlessARunningPodShowsWhatItAdds() {
        String spec = "runtimeClassName: kata, " + ONE_CORE;
        String manifest = web(DEPLOYMENT, "", "replicas: 2", spec);
        Cluster shown = read(
                running(OF_DEPLOYMENT, "overhead: {cpu: 250m}, " + spec),
                web(DEPLOYMENT, "uid: w", "", spec),
                manifest);

        assertThat(read(manifest).objectsNotEvaluated())
                .extracting(UnevaluatedObject::kind)
                .containsExactly("RuntimeClass");
        assertThat(shown.objectsNotEvaluated()).isEmpty();
        assertThat(shown.pendingPods()).extracting(pod -> pod.held().milliCpu()).containsExactly(1250L);
    }

    @Test
    void aBoundClaimThatIsAppliedAgainStaysBound() {
        String claim =
                "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, %s}, spec: {resources: {requests: {storage: 1Gi}}, %s}, status: {%s}}";
        Cluster cluster =
                read(claim.formatted("uid: c", "volumeName: disk", "phase: Bound"), claim.formatted("", "", ""));

        assertThat(cluster.state().objects().storage().claim(ObjectKey.parse("data")))
                .map(VolumeClaim::volumeName)
                .contains("disk");
    }

    @Test
    void aRequirementThatAWebhookAddedToTheNodeAffinityCarriesOver() {
        String affinity = ONE_CORE
                + ", affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}, %s]}]}}}";
        Cluster cluster = read(
                Cluster.loader().scaling("Deployment", ObjectKey.parse("web"), 2),
                running(OF_DEPLOYMENT, affinity.formatted("{key: team, operator: Exists}")),
                web(DEPLOYMENT, "uid: w", "", affinity.formatted("")));

        assertThat(List.of(cluster.pendingPods().get(0), successorIn(cluster)))
                .allSatisfy(pod -> assertThat(pod.shape().nodeRules().required())
                        .asString()
                        .contains("disk", "team"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            updateStrategy: {type: OnDelete}                | 3000 | b
            updateStrategy: {rollingUpdate: {partition: 1}} | 1000 | a
            """)
    void anEvictedPodReturnsFromTheTemplateThatItsControllerWouldUse(String strategy, long milliCpu, String pool) {
        String before = "nodeSelector: {pool: a}, " + ONE_CORE;
        PodInfo successor = successorIn(read(
                running(OF_STATEFUL_SET, before),
                web(STATEFUL_SET, "uid: w", "", before),
                web(STATEFUL_SET, "", strategy, "nodeSelector: {pool: b}, " + ONE_CORE.replace("1", "3"))));

        assertThat(successor.held().milliCpu()).isEqualTo(milliCpu);
        assertThat(successor.shape().nodeRules().nodeSelector()).hasToString("pool=" + pool);
    }

    @Test
    void anExportedWorkloadThatWasEditedIsNotTakenForItsRecord() {
        String record = web(DEPLOYMENT, "uid: w, resourceVersion: '7'", "replicas: 2", ONE_CORE);

        assertThat(read(record, record).pendingPods()).isEmpty();
        assertThatThrownBy(() -> read(record, record.replace("replicas: 2", "replicas: 9")))
                .hasMessageEndingWith("remove its metadata.uid");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            argoproj.io/v1alpha1    | Rollout          | strategy: {canary: {}}                               | 4 | 0
            argoproj.io/v1alpha1    | Rollout          | paused: true                                         | 3 | 1
            apps.openshift.io/v1    | DeploymentConfig | strategy: {type: Recreate}                           | 4 | 0
            apps.kruise.io/v1alpha1 | CloneSet         | updateStrategy: {partition: 1}                       | 3 | 1
            apps.kruise.io/v1beta1  | StatefulSet      | ''                                                   | 4 | 0
            apps.kruise.io/v1beta1  | StatefulSet      | updateStrategy: {type: OnDelete}                     | 3 | 1
            """)
    void anotherProjectsWorkloadRollsOutByItsStrategy(
            String version, String kind, String strategy, int pending, int kept) {
        String type = "apiVersion: " + version + ", kind: " + kind;
        Cluster cluster = read(
                running("labels: {app: web}, ownerReferences: [{" + type + ", name: web, controller: true}]", ONE_CORE),
                web(type, "uid: w", "replicas: 1", ONE_CORE),
                web(type, "", "replicas: 4, " + strategy, ONE_CORE.replace("app", "newer")));

        assertThat(cluster.pendingPods()).hasSize(pending);
        assertThat(cluster.snapshot().nodeInfo("n1").pods()).hasSize(kept);
    }

    @Test
    void manifestsWithOneGenerateNameAreSeveralObjects() {
        String job = web("apiVersion: batch/v1, kind: Job", "", "", ONE_CORE)
                .replace("name: web,", "generateName: migrate-");

        assertThat(read(job, job).pendingPods())
                .extracting(PodInfo::name)
                .containsExactly("migrate-new1-1", "migrate-new2-1");
    }

    @ParameterizedTest
    @CsvSource({"Complete, 0", "Failed, 0", "Suspended, 1"})
    void aFinishedJobThatIsAppliedAgainStaysFinished(String condition, int pods) {
        String job = "apiVersion: batch/v1, kind: Job";
        String record = web(
                job + ", status: {conditions: [{type: " + condition + ", status: 'True'}]}", "uid: j", "", ONE_CORE);

        assertThat(read(record, web(job, "", "", ONE_CORE)).pendingPods()).hasSize(pods);
    }

    @ParameterizedTest
    @CsvSource({"MIN, 1", "MAX, 6"})
    void everyAutoscaledWorkloadCanBeSetToOneEndOfItsRange(HpaBound end, int added) {
        Cluster cluster = read(
                Cluster.loader().withHpasAt(end),
                running(OF_DEPLOYMENT, ONE_CORE),
                web(DEPLOYMENT, "uid: w", "", ONE_CORE),
                "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a, uid: a}, spec: {scaleTargetRef: {kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 7}}");

        assertThat(cluster.pendingPods()).hasSize(added);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: Container, min: {cpu: 2}                                       | requests less cpu than the minimum of 2
            type: Container, max: {cpu: 500m}                                    | asks for more cpu than the maximum of 0.5
            type: Container, default: {cpu: 500m}                                | requests more cpu than its default limit of 0.5
            type: Container, default: {cpu: 4}, maxLimitRequestRatio: {cpu: 2}   | needs a cpu limit of at most 2 times its request
            type: Pod, max: {cpu: 8}                                             | the pod has no cpu limit, and the maximum is 8
            """)
    void aLimitRangeRefusesAPodOutsideItsBounds(String limit, String reason) {
        Cluster cluster = read(
                "{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{" + limit + "}]}}",
                web(DEPLOYMENT, "", "", ONE_CORE));

        assertThat(cluster.pendingPods()).isEmpty();
        assertThat(cluster.refused())
                .map(RefusedPods::reason)
                .singleElement()
                .asString()
                .endsWith(reason);
    }

    @Test
    void whatAdmissionAddedToARunningPodCarriesOverToANewTemplate() {
        String injected = """
            schedulerName: batch, tolerations: [{key: gpu, operator: Exists}],
            containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}, {name: proxy, resources: {requests: {cpu: 750m}}}]""";

        PodInfo pod = read(
                        running(OF_DEPLOYMENT, injected),
                        web(DEPLOYMENT, "uid: w", "", ONE_CORE),
                        web(DEPLOYMENT, "", "", ONE_CORE.replace("app", "newer")))
                .pendingPods()
                .get(0);

        assertThat(pod.held().milliCpu()).isEqualTo(2750);
        assertThat(pod.shape().schedulerName()).isEqualTo("batch");
        assertThat(pod.shape().nodeRules().tolerations())
                .anyMatch(toleration -> toleration.key().equals("gpu"));
    }

    @Test
    void aShrunkPodReturnsAtFullSizeAndOnTheNodeThatItsTemplateNames() {
        PodInfo successor = successorIn(read(
                running(OF_DEPLOYMENT, ONE_CORE),
                web(DEPLOYMENT, "uid: w", "", "nodeName: n1, " + ONE_CORE.replace("1", "3"))));

        assertThat(successor.held().milliCpu()).isEqualTo(3000);
        assertThat(successor.shape().nodeRules().required()).isEqualTo(NodeSelector.ofName("n1"));
    }

    @Test
    void aBudgetIsComputedAgainAfterAScaleDown() {
        String[] dump = {
            running(OF_DEPLOYMENT, ONE_CORE),
            running(OF_DEPLOYMENT, ONE_CORE).replace("web-0", "web-1"),
            web(DEPLOYMENT, "uid: w", "replicas: 2", ONE_CORE),
            "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b, uid: b}, spec: {selector: {matchLabels: {app: web}}, minAvailable: 1}, status: {disruptionsAllowed: 1, currentHealthy: 2, desiredHealthy: 1}}"
        };

        assertThat(read(dump).budgets().get(0).disruptionsAllowed()).isEqualTo(1);
        assertThat(read(Cluster.loader().scaling("Deployment", ObjectKey.parse("web"), 1), dump)
                        .budgets()
                        .get(0)
                        .disruptionsAllowed())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 0"})
    void aNewNodeGetsTheDaemonsThatRunEverywhereThoughTheirWorkloadIsNotInTheInput(boolean oneNodeLacksIt, int pods) {
        String daemon = running("ownerReferences: [{kind: DaemonSet, name: logs, controller: true}]", ONE_CORE);
        String added = NODE.replace("name: n1, uid: n1", "name: added");

        Cluster cluster = read(daemon, added, oneNodeLacksIt ? NODE.replace("n1", "n2") : "");

        assertThat(cluster.snapshot().nodeInfo("added").pods()).hasSize(pods);
    }
}
