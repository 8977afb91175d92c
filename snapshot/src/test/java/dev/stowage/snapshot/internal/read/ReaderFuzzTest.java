package dev.stowage.snapshot.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Quantity;
import java.nio.charset.StandardCharsets;

/**
 * Replays the inputs under {@code ReaderFuzzTestInputs}. With {@code JAZZER_FUZZ=1} and one method selected, searches
 * for more.
 */
class ReaderFuzzTest {
    @FuzzTest(maxDuration = "40s")
    void anyBytesAreReadOrRefusedWithAPlace(byte[] bytes) {
        try {
            assertThat(Reading.of(bytes).objects()).allMatch(object -> object.getMetadata() != null);
        } catch (InputException refusal) {
            assertThat(refusal).hasMessageStartingWith("standard input");
        }
    }

    @FuzzTest(maxDuration = "30s")
    void theFastPathAgreesWithTheLibrary(byte[] bytes) {
        // The splitter keeps text with anchors from the fast path, and no fragment starts with a byte order mark.
        if (new String(bytes, StandardCharsets.UTF_8).chars().noneMatch(c -> c == '&' || c == '\ufeff')) {
            BlockYamlTest.agrees(bytes);
        }
    }

    @FuzzTest(maxDuration = "10s")
    void aQuantityIsRefusedOrReadsBackFromItsOwnText(byte[] bytes) {
        Quantity quantity;
        try {
            quantity = Quantity.parse(new String(bytes, StandardCharsets.UTF_8));
        } catch (InputException refusal) {
            assertThat(refusal).message().containsAnyOf("quantity", "exponent");
            return;
        }
        assertThat(Quantity.parse(quantity.toString())).isEqualTo(quantity);
    }
}
