package dev.stowage.snapshot.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LabelsTest {
    @Test
    void theOrderInWhichKeysCameMakesNoDifference() {
        Labels one = Labels.NONE.with("a", "1").with("b", "2");
        Labels other = Labels.NONE.with("b", "0").with("a", "1").with("b", "2");

        assertThat(one).isEqualTo(other).hasSameHashCodeAs(other).hasToString("a=1,b=2");
    }

    @Test
    void labelsWithTheSameHashStillDiffer() {
        Labels one = Labels.of(Map.of("a", "b"));

        assertThat(one).hasSameHashCodeAs(Labels.of(Map.of("b", "a"))).isNotEqualTo(Labels.of(Map.of("b", "a")));
        assertThat(one).hasSameHashCodeAs(one.with("c", "c")).isNotEqualTo(one.with("c", "c"));
    }

    @Test
    void aChangeLeavesTheOriginalAsItWas() {
        Labels original = Labels.of(Map.of("a", "1"));

        assertThat(original.with("a", "2").with("b", "3")).hasToString("a=2,b=3");
        assertThat(original.with("c", "4").withValues(key -> key + key)).hasToString("a=aa,c=cc");
        assertThat(original).hasToString("a=1");
    }

    @Test
    void aNullValueIsRefused() {
        assertThatThrownBy(() -> Labels.of(Collections.singletonMap("a", null))).hasMessageContaining("null");
    }
}
