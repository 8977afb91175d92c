package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.internal.dump.KeptFields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Whether a manifest rolls out is the same over what kubectl saves and over what {@code stowage dump} keeps of it. */
class TemplateChangesTest {
    private static final String RUNNING = """
            {apiVersion: v1, kind: Node, metadata: {name: n, uid: n}, status: {allocatable: {cpu: 1, pods: 10}}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: web-a-1, uid: p, labels: {app: web, pod-template-hash: a},
              ownerReferences: [{kind: ReplicaSet, name: web-a, controller: true}]}, spec: {nodeName: n, containers: [{name: c, image: web}]}}
            """;

    private static final String MANIFEST = """
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
              template: {metadata: {labels: {app: web}, annotations: {checksum/config: first}},
                spec: {serviceAccountName: reader, automountServiceAccountToken: true, hostPID: false, dnsPolicy: '',
                  volumes: [{name: files, configMap: {name: files-one}}],
                  containers: [{name: c, image: web, securityContext: {}, ports: [{containerPort: 80}],
                    env: [{name: LEVEL, value: 'false'}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}],
                    envFrom: [{secretRef: {name: keys-one}}],
                    volumeMounts: [{name: files, mountPath: /etc/web, readOnly: false}],
                    livenessProbe: {httpGet: {port: 80}, initialDelaySeconds: 30, timeoutSeconds: 1},
                    resources: {}}]}}}}
            """;

    /** The manifest as the API server stores it, after a restart by kubectl and with a webhook's security context. */
    private static final String STORED = """
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, uid: d}, spec: {selector: {matchLabels: {app: web}},
              template: {metadata: {labels: {app: web}, annotations: {checksum/config: first, kubectl.kubernetes.io/restartedAt: then}},
                spec: {serviceAccountName: reader, serviceAccount: reader, automountServiceAccountToken: true, dnsPolicy: ClusterFirst,
                  restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30,
                  volumes: [{name: files, configMap: {defaultMode: 420, name: files-one}}],
                  containers: [{name: c, image: web, imagePullPolicy: Always, terminationMessagePath: /dev/termination-log,
                    securityContext: {capabilities: {drop: [NET_RAW]}}, ports: [{containerPort: 80, protocol: TCP}],
                    env: [{name: LEVEL, value: 'false'}, {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}],
                    envFrom: [{secretRef: {name: keys-one}}],
                    volumeMounts: [{name: files, mountPath: /etc/web}],
                    livenessProbe: {httpGet: {path: /, port: 80, scheme: HTTP}, initialDelaySeconds: 30,
                      timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3},
                    resources: {}}]}}}}
            """;

    private static final String DUMPED =
            KeptFields.of((ObjectNode) new YAMLMapper().readTree(STORED)).toString();

    @Test
    void whatTheClusterFilledInIsNoChange() {
        assertThat(rollouts(STORED, MANIFEST)).isZero();
        assertThat(rollouts(DUMPED, MANIFEST)).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            config: first | config: second
            value: 'false' | value: '0'
            spec.nodeName | status.podIP
            keys-one | keys-two
            files-one | files-two
            /etc/web | /srv/web
            readOnly: false | readOnly: true
            initialDelaySeconds: 30 | initialDelaySeconds: 0
            timeoutSeconds: 1 | timeoutSeconds: 5
            livenessProbe | readinessProbe
            envFrom: [{secretRef: {name: keys-one}}], | ""
            serviceAccountName: reader | serviceAccountName: writer
            Token: true | Token: false
            hostPID: false | hostPID: true
            securityContext: {} | securityContext: {runAsUser: 1000}
            image: web | image: web, imagePullPolicy: Never
            """)
    void aChangeToWhatSchedulingDoesNotReadStillRollsOut(String before, String after) {
        String changed = MANIFEST.replace(before, after);

        assertThat(rollouts(STORED, changed)).as("over kubectl's").isOne();
        assertThat(rollouts(DUMPED, changed)).as("over a dump").isOne();
    }

    @Test
    void theDumpHasNoneOfTheValuesThatItCompares() {
        assertThat(DUMPED).doesNotContain("first", "LEVEL", "keys-one", "files-one", "/etc/web", "reader", "NET_RAW");
    }

    @Test
    void aDumpOfTheLastReleaseHasNoDigestAndShowsOnlyWhatSchedulingReads() {
        String released = DUMPED.replaceFirst("(stowage.dev/redacted\":\")[^\"]+", "$1true");

        assertThat(rollouts(released, MANIFEST.replace("keys-one", "keys-two"))).isZero();
        assertThat(rollouts(released, MANIFEST.replace("image: web", "image: 'web:2'")))
                .isOne();
    }

    private static int rollouts(String record, String manifest) {
        return Run.withInput(String.join("\n---\n", RUNNING, record, manifest), "plan", "-", "-o", "json")
                .json()
                .path("rollouts")
                .size();
    }
}
