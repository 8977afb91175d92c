package dev.stowage.estimator.groups;

import static dev.stowage.estimator.groups.Inputs.cluster;
import static dev.stowage.estimator.groups.Inputs.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.internal.Accelerators;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuCountTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a: b|gpu.intel.com/i915: 1, gpu.intel.com/millicores: 1000, gpu.intel.com/memory.max: 4Gi, gpu.intel.com/i915_monitoring: 1|1",
                "a: b|nvidia.com/gpu: 2, aliyun.com/gpu-mem: 32, volcano.sh/vgpu-number: 20, example.com/output: 5|2",
                "a: b|nvidia.com/gpu: 1, nvidia.com/mig-1g.10gb: 7|2",
                "a: b|nvidia.com/mig-3g.40gb: 2|1",
                "nvidia.com/gpu.count: '2'|nvidia.com/gpu: 16|2",
                "nvidia.com/gpu.count: '2'|nvidia.com/gpu.shared: 16|2",
                "nvidia.com/gpu.count: '14', nvidia.com/gpu.product: A100-MIG-1g.5gb|nvidia.com/gpu: 14|2",
                "a: b|google.com/tpu: 4|0"
            })
    void onlyCardsCountAsGpus(String labels, String allocatable, long cards) {
        assertThat(Accelerators.gpusOn(
                        cluster(node("n1", labels, allocatable)).state().nodes().get(0)))
                .isEqualTo(cards);
    }

    @Test
    void aCardsPartitionsAreNotCountedBesideIt() {
        String slice = """
                {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: s}, spec: {driver: gpu.nvidia.com, nodeName: n1,
                 pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [
                  {name: gpu-0, attributes: {uuid: {string: a}}},
                  {name: gpu-1-mig-0, attributes: {uuid: {string: b0}, parentUUID: {string: b}}},
                  {name: gpu-1-mig-1, attributes: {uuid: {string: b1}, parentUUID: {string: b}}}]}}""";

        assertThat(Accelerators.gpusOn(cluster(node("n1", "a: b", "cpu: 1"), slice)
                        .state()
                        .nodes()
                        .get(0)))
                .isEqualTo(2);
    }
}
