package dev.stowage.cli.internal.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoneyTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2.28 | 2.28 USD an hour, 1,664 a month",
                "1200 | 1,200.00 USD an hour, 876,000 a month",
                "0.192 | 0.19 USD an hour, 140 a month",
                "0.05 | 0.05 USD an hour, 37 a month",
                "0.096 | 0.096 USD an hour, 70 a month",
                "0.0042 | 0.0042 USD an hour, 3 a month",
                "0 | 0.00 USD an hour, 0 a month"
            })
    void aPriceHasItsCurrencyAndAMonthsCost(BigDecimal price, String text) {
        assertThat(Money.perHour(price)).isEqualTo(text);
    }

    @Test
    void thePricesOfAColumnHaveTheSameDecimals() {
        Table table =
                new Table("Type", Money.HOURLY).row("a", new BigDecimal("3.5")).row("b", new BigDecimal("0.096"));

        assertThat(table.columns(9).last().cells().map(Table.Cell::text)).containsExactly("3.500", "0.096");
    }
}
