package dev.stowage.estimator.changes;

import static dev.stowage.testdata.Nodes.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSelectionTest {
    private static final Cluster CLUSTER = Cluster.of(List.of(
            node("n1").zone("east").label("spot", "true").build(),
            node("n2").zone("west").label("cores", "8").build(),
            node("n3").label("cores", "2").build()));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "spot=true | n1",
                "spot == true | n1",
                "spot!=true | n2 n3",
                "cores | n2 n3",
                "!cores | n1",
                "cores>4 | n2",
                "topology.kubernetes.io/zone in (east, west),!spot | n2",
                "cores notin (8,16) | n1 n3"
            })
    void aSelectorIsReadAsKubectlReadsIt(String selector, String nodes) {
        assertThat(NodeSelection.matching(selector, CLUSTER).mkString(" ")).isEqualTo(nodes);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "zone=east | did you mean \"topology.kubernetes.io/zone\"",
                "topology.kubernetes.io/zone=easd | did you mean \"east\"",
                "n1 | write kubernetes.io/hostname=n1",
                "spot,cores | no node matches",
                "spot in true | is not a label selector",
                "'' | is not a label selector"
            })
    void aSlipIsAnErrorWithAHint(String selector, String message) {
        assertThatThrownBy(() -> NodeSelection.matching(selector, CLUSTER))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
