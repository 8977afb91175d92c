package dev.stowage.snapshot.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class WarningsTest {
    private static final String SLIPS = """
            nodeSelecter: {pool: apps}
            containers:
            - tolerations: []
              resources:
                requests: {cpu: 512m, memory: 512m}
            """;

    @Test
    void slipsInAHandWrittenPodAreNamedWithTheirLines() {
        assertThat(Reading.of(Reading.pod(SLIPS)).warnings())
                .containsExactly(
                        "in:5: Pod shop/web: spec.nodeSelecter: is not a field here and is ignored; did you mean \"nodeSelector\"?",
                        "in:7: Pod shop/web: spec.containers[0].tolerations: is not a field here and is ignored; check its indentation",
                        "in:9: Pod shop/web: spec.containers[0].resources.requests.memory: \"512m\" is 512 thousandths of a byte; did you mean 512Mi?");
    }

    @Test
    void podTemplatesAndTimelinesAreCheckedToo() {
        String deployment = "apiVersion: apps/v1\nkind: Deployment\nspec:\n template:\n  spec:\n" + SLIPS.indent(3);
        String timeline =
                "apiVersion: stowage.dev/v1\nkind: Timeline\nspec:\n events:\n - apply:\n   -\n" + deployment.indent(5);

        assertThat(Reading.of(deployment).warnings())
                .hasSize(3)
                .allMatch(text -> text.contains(": spec.template.spec."));
        assertThat(Reading.of(timeline).warnings())
                .hasSize(3)
                .allMatch(text -> text.contains(": spec.events[0].apply[0].spec."));
    }

    @Test
    void aRecordGetsNoWarning() {
        assertThat(Reading.of(Reading.pod(SLIPS).replace("name: web", "name: web, uid: u1"))
                        .warnings())
                .isEmpty();
    }

    @Test
    void aFractionOfAByteAsKubernetesWritesItIsNoSlip() {
        assertThat(Reading.of(Reading.pod("overhead: {memory: 1288490188800m}")).warnings())
                .isEmpty();
    }

    @Test
    void aMisspeltKindIsRefusedAsKubectlRefusesIt() {
        assertThat(Reading.refusal("apiVersion: apps/v1\nkind: deploymnet\n"))
                .isEqualTo("in:2: deploymnet: kind: apps/v1 has no kind \"deploymnet\"; did you mean \"Deployment\"?");
    }

    @Test
    void aMissingSeparatorIsPointedOut() {
        assertThat(Reading.of(Reading.pod("priority: 1").repeat(2)).warnings())
                .containsExactly(
                        "in:7: Pod shop/web: kind: is given twice, and the last one counts; is a --- missing?");
    }

    @Test
    void onlyTheFirstWarningsAreKept() {
        List<String> warnings =
                Reading.of((Reading.pod(SLIPS) + "---\n").repeat(2000)).warnings();

        assertThat(warnings).hasSize(51).endsWith("only the first 50 warnings about fields are shown");
        assertThat(warnings.get(49)).startsWith("in:167: ");
    }
}
