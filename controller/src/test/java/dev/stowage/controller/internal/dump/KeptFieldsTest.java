package dev.stowage.controller.internal.dump;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class KeptFieldsTest {
    private static ObjectNode parse(String yaml) {
        return (ObjectNode) new YAMLMapper().readTree(yaml);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{kind: Namespace, metadata: {annotations: {a: SECRET, cluster.x-k8s.io/machine-token: SECRET}}}",
                "{kind: Pod, status: {message: SECRET, conditions: [{type: Ready, message: SECRET}]}}",
                "{kind: Pod, status: {containerStatuses: [{name: c, lastState: {terminated: {message: SECRET}}}]}}",
                "{kind: Pod, spec: {imagePullSecrets: [{name: SECRET}], hostAliases: [{hostnames: [SECRET]}]}}",
                "{kind: Pod, spec: {containers: [{command: [SECRET], env: [{name: A, value: SECRET}]}]}}",
                "{kind: Pod, spec: {volumes: [{gitRepo: {repository: 'https://a:SECRET@b'}}, {secret: {secretName: SECRET}}]}}",
                "{kind: Pod, spec: {volumes: [{csi: {volumeAttributes: {k: SECRET}}}, {flexVolume: {options: {k: SECRET}}}]}}",
                "{kind: CronJob, spec: {jobTemplate: {spec: {template: {spec: {containers: [{args: [SECRET]}]}}}}}}",
                "{kind: PersistentVolume, spec: {mountOptions: [SECRET], nfs: {server: SECRET}}, status: {message: SECRET}}",
                "{kind: StorageClass, parameters: {key: SECRET}, mountOptions: [SECRET]}",
                "{kind: VolumeAttachment, spec: {source: {inlineVolumeSpec: {mountOptions: [SECRET]}}}}",
                "{kind: VolumeAttachment, status: {attachmentMetadata: {k: SECRET}, attachError: {message: SECRET}}}",
                "{kind: DeviceClass, spec: {config: [{opaque: {parameters: {token: SECRET}}}]}}",
                "{kind: ResourceClaim, spec: {devices: {config: [{opaque: {parameters: {token: SECRET}}}]}}}",
                "{kind: ResourceClaim, status: {devices: [{data: SECRET}], allocation: {devices: {config: [{opaque: {parameters: SECRET}}]}}}}",
                "{kind: EC2NodeClass, spec: {userData: SECRET, tags: {a: SECRET}}}",
                "{kind: ScaledObject, spec: {triggers: [{metadata: {connection: SECRET}}]}}",
                "{kind: MachineSet, spec: {template: {spec: {providerSpec: {value: SECRET}, bootstrap: {dataSecretName: SECRET}}}}}",
                "{kind: Pod, added: SECRET, spec: {added: SECRET, volumes: [{added: {url: SECRET}, more: [SECRET]}]}}",
                "{kind: Invented, spec: {anything: SECRET}}"
            })
    void whatTheEngineDoesNotReadIsLeftOut(String object) {
        assertThat(KeptFields.of(parse(object)).toString()).doesNotContain("SECRET");
    }

    /** Fields that none of the clusters of {@code DumpAnswersTest} depends on. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{kind: Pod, spec: {volumes: [{name: model, image: {reference: 'example.com/model:1'}}]}}",
                "{kind: Rollout, spec: {strategy: {canary: {trafficRouting: {}, dynamicStableScale: true}}}}",
                "{kind: EC2NodeClass, spec: {kubelet: {evictionSoft: {memory.available: 1Gi}}}}",
                "{kind: EC2NodeClass, spec: {capacityReservationSelectorTerms: [{id: cr-1}]}}",
                "{kind: Machine, status: {deprecated: {v1beta1: {failureReason: CreateError}}}}"
            })
    void whatTheEngineReadsIsKept(String object) {
        assertThat(KeptFields.of(parse(object))).isEqualTo(parse(object));
    }

    @Test
    void aVolumeStillSaysWhichSortItIs() {
        assertThat(KeptFields.of(parse("{kind: Pod, spec: {volumes: [{name: logs, hostPath: {path: /var/log}}]}}")))
                .isEqualTo(parse("{kind: Pod, spec: {volumes: [{name: logs, hostPath: {}}]}}"));
    }
}
