package dev.stowage.snapshot.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantityTest {
    @ParameterizedTest
    @CsvSource({
        "1500m,1500",
        "0.5,500",
        "0.0001,1",
        "1e0,1000",
        "1n,1",
        "2k,2000000",
        "1Ki,1024000",
        ".5,500",
        "+1.,1000"
    })
    void roundsUpToThousandths(String text, long milli) {
        assertThat(Quantity.parse(text).milliValue()).isEqualTo(milli);
    }

    @Test
    void isExactAtTheLargestSuffix() {
        assertThat(Quantity.parse("7Ei").value()).isEqualTo(7L << 60);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2GB|write 2G or 2Gi",
                "banana|is not a quantity",
                "8Ei|too large",
                "1e9999999|exponent",
                "1K|write 1k or 1Ki"
            })
    void refusesWithARemedy(String text, String message) {
        assertThatThrownBy(() -> Quantity.parse(text))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @Property(seed = "1", tries = 300)
    void addsAndSubtractsExactlyAndReadsItsOwnText(@ForAll int a, @ForAll int b) {
        Quantity first = Quantity.parse(a + "u");
        Quantity second = Quantity.parse(b + "Ki");

        assertThat(first.plus(second).toBigDecimal())
                .isEqualByComparingTo(BigDecimal.valueOf(a, 6).add(BigDecimal.valueOf(1024L * b)));
        assertThat(first.plus(second).minus(first)).isEqualTo(second);
        assertThat(Quantity.parse(first.toString())).isEqualTo(first);
        assertThat(Quantity.parse(second.toString())).isEqualTo(second);
    }

    @Test
    void aSumOfResourcesNeverWrapsRound() {
        Resources huge = Resources.of(Map.of("memory", Quantity.parse("7Ei"), "example.com/x", Quantity.parse("7Ei")));

        assertThat(huge.plus(huge).toMap().values()).containsOnly(Long.MAX_VALUE);
    }

    @Property(seed = "7", tries = 300)
    void thePlainFormsReadAsAllOthersDo(@ForAll @LongRange(max = 4_000_000_000L) long number) {
        for (String suffix : new String[] {"", "m", "Ki", "Mi", "Gi"}) {
            assertThat(Quantity.parse(number + suffix)).isEqualTo(QuantityParser.parseAnyForm(number + suffix));
        }
    }
}
