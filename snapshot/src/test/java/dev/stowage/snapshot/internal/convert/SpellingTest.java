package dev.stowage.snapshot.internal.convert;

import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Fails when the conversion reads a field of fabric8's that is not among the words which it compares. */
class SpellingTest {
    private static final List<Function<Pod, Object>> PARTS = List.of(
            Pod::getMetadata,
            pod -> pod.getMetadata().getOwnerReferences().get(0),
            Pod::getSpec,
            pod -> pod.getSpec().getContainers().get(0),
            pod -> pod.getSpec().getContainers().get(0).getResources(),
            Pod::getStatus,
            pod -> pod.getStatus().getContainerStatuses().get(0),
            pod -> pod.getStatus().getContainerStatuses().get(0).getResources());

    /** Texts that mean something in some field. */
    private static final List<String> TEXTS = List.of("Never", "TCP", "RestartAllContainers", "DoNotSchedule");

    /** Without the host's network, its users make no difference. */
    private static Pod plain() {
        Pod pod = pod("web-1")
                .cpu("1")
                .on("a")
                .spec(spec -> spec.withHostNetwork(true))
                .build();
        return pod.edit()
                .editStatus()
                .addNewContainerStatus()
                .withName(pod.getSpec().getContainers().get(0).getName())
                .withNewResources()
                .addToRequests("cpu", new Quantity("500m"))
                .endResources()
                .endContainerStatus()
                .endStatus()
                .build();
    }

    @Test
    void aChangeToAnyFieldIsNoticedAfterAPodWithoutItAndBeforeOne() throws ReflectiveOperationException {
        List<String> noticed = new ArrayList<>();
        for (Function<Pod, Object> part : PARTS) {
            for (Method setter : settersOf(part.apply(plain()).getClass())) {
                for (String text : TEXTS) {
                    Pod changed = plain();
                    setter.invoke(part.apply(changed), sample(setter.getGenericParameterTypes()[0], text, 3));

                    assertThat(lastOf(plain(), changed)).as(setter.getName()).isEqualTo(lastOf(changed));
                    assertThat(lastOf(changed, plain())).as(setter.getName()).isEqualTo(lastOf(plain()));
                    if (!lastOf(changed).equals(lastOf(plain()))) {
                        noticed.add(setter.getName());
                    }
                }
            }
        }
        assertThat(noticed)
                .contains(
                        "setHostUsers",
                        "setAllocatedResources",
                        "setPreemptionPolicy",
                        "setRestartPolicyRules",
                        "setPorts",
                        "setVolumes",
                        "setKind");
    }

    /** What one converter makes of the last pod, or why it refuses it. */
    private static Object lastOf(Pod... pods) {
        PodConverter converter = new CoreConverter().podsInARow();
        Object last = "";
        for (Pod pod : pods) {
            try {
                last = converter.convert(pod);
            } catch (InputException problem) {
                last = problem.getMessage();
            }
        }
        return last;
    }

    private static List<Method> settersOf(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(method ->
                        method.getName().startsWith("set") && !method.getName().startsWith("setAdditional"))
                .toList();
    }

    /** A value in which every field is set, down to some depth. */
    private static Object sample(Type type, String text, int depth) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            Object element = sample(arguments[arguments.length - 1], text, depth);
            return element == null ? null : arguments.length == 1 ? List.of(element) : Map.of("cpu", element);
        }
        Class<?> plain = (Class<?>) type;
        Object scalar = Map.of(
                        String.class,
                        text,
                        Integer.class,
                        7,
                        Long.class,
                        7L,
                        Boolean.class,
                        false,
                        Quantity.class,
                        new Quantity("7"))
                .get(plain);
        if (scalar != null || depth == 0 || !KubernetesResource.class.isAssignableFrom(plain)) {
            return scalar;
        }
        Object value = plain.getConstructor().newInstance();
        for (Method setter : settersOf(plain)) {
            setter.invoke(value, sample(setter.getGenericParameterTypes()[0], text, depth - 1));
        }
        return value;
    }
}
