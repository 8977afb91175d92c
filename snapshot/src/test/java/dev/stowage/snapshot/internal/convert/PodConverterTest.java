package dev.stowage.snapshot.internal.convert;

import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PodConverterTest {
    private static ResourceRequirements resources(String request, String limit) {
        return new ResourceRequirementsBuilder()
                .addToRequests("cpu", new Quantity(request))
                .addToLimits("memory", new Quantity(limit))
                .build();
    }

    private static Pod web(UnaryOperator<Pods> change) {
        return change.apply(pod("web-1").cpu("1")).build();
    }

    private static Pod withInit(String cpu, String restartPolicy) {
        Container init = new ContainerBuilder()
                .withName("init")
                .withRestartPolicy(restartPolicy)
                .withResources(resources(cpu, "1Gi"))
                .build();
        return web(pod -> pod.spec(spec -> spec.addToInitContainers(init)));
    }

    /** The same spec selects other pods, by the value of a label. */
    private static Pod withOwnKey(String version) {
        Pod pod = web(each -> each.label("version", version).spreadOver(Pods.ZONE, 1));
        pod.getSpec().getTopologySpreadConstraints().get(0).setMatchLabelKeys(List.of("version"));
        return pod;
    }

    /** "Aa" and "BB" have the same hash. */
    private static Pod ownedBy(String name) {
        Pod pod = web(each -> each);
        pod.getMetadata().getOwnerReferences().get(0).setName(name);
        return pod;
    }

    /** The status is matched to a container by its name. */
    private static Pod resized(String container) {
        return web(pod -> pod.on("c")
                        .spec(spec ->
                                spec.editFirstContainer().withName(container).endContainer()))
                .edit()
                .editStatus()
                .addNewContainerStatus()
                .withName("main")
                .withResources(resources("3", "1Gi"))
                .endContainerStatus()
                .endStatus()
                .build();
    }

    /** A resize from 3 cores to 5 that has not happened. */
    private static Pod waitingToGrow(String reason) {
        Pod pod = resized("main");
        pod.getSpec().getContainers().get(0).setResources(resources("5", "1Gi"));
        return pod.edit()
                .editStatus()
                .addNewCondition()
                .withType("PodResizePending")
                .withReason(reason)
                .endCondition()
                .endStatus()
                .build();
    }

    @Test
    void aPodIsConvertedTheSameWhicheverCameBefore() {
        List<Pod> pods = List.of(
                web(pod -> pod),
                web(pod -> pod.cpu("2")),
                web(pod -> pod.cpu("1m")),
                web(pod -> pod.memory("1")),
                web(pod -> pod.requests("example.com/gpu", "1")),
                web(pod -> pod.in("shop")),
                web(pod -> pod.label("app", "api")),
                web(pod -> pod.label("tier", "front")),
                web(pod -> pod.label("team", "front")),
                web(pod -> pod.apartFrom("web", Pods.ZONE)),
                web(pod -> pod.apartFrom("web", Pods.ZONE).in("shop")),
                web(pod -> pod.spreadOver(Pods.ZONE, 1)),
                web(pod -> pod.spreadOver(Pods.ZONE, 2)),
                web(pod -> pod.tolerating("a")),
                web(pod -> pod.tolerating("b")),
                withOwnKey("a"),
                withOwnKey("b"),
                ownedBy("Aa"),
                ownedBy("BB"),
                web(pod -> pod.on("a")),
                web(pod -> pod.on("b")),
                web(pod -> pod.spec(spec -> spec.addToOverhead("cpu", new Quantity("7")))),
                web(pod -> pod.spec(spec -> spec.withResources(resources("5", "1Gi")))),
                web(pod -> pod.spec(spec -> spec.withResources(resources("5", "2Gi")))),
                web(pod -> pod.spec(spec -> spec.editFirstContainer()
                        .withResources(resources("1", "1Gi"))
                        .endContainer())),
                web(pod -> pod.spec(spec -> spec.addNewContainer()
                        .withName("more")
                        .withResources(resources("1", "1Gi"))
                        .endContainer())),
                withInit("2", "Always"),
                withInit("2", null),
                withInit("3", null),
                resized("main"),
                resized("other"),
                waitingToGrow("Infeasible"),
                waitingToGrow("Deferred"),
                pod("web-1").build(),
                pod("api-1")
                        .build()
                        .edit()
                        .editMetadata()
                        .withOwnerReferences(List.of())
                        .endMetadata()
                        .build());
        List<PodInfo> alone =
                pods.stream().map(pod -> new CoreConverter().pod(pod)).toList();
        assertThat(alone).doesNotHaveDuplicates();

        for (Pod before : pods) {
            for (int i = 0; i < pods.size(); i++) {
                Function<Pod, PodInfo> converter = new CoreConverter().podsInARow()::convert;
                List<PodInfo> inARow =
                        Stream.of(before, pods.get(i)).map(converter).toList();

                assertThat(inARow.get(1))
                        .as("pod %d after pod %d", i, pods.indexOf(before))
                        .isEqualTo(alone.get(i));
            }
        }
    }
}
