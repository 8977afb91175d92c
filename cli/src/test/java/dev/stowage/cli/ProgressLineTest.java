package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    private final StringWriter terminal = new StringWriter();
    private final ProgressLine line = new ProgressLine(new PrintWriter(terminal));

    @Test
    void aRunThatEndsBeforeTheTimerFiresShowsNothing() {
        line.report("Trying nodes", 3, 12);
        line.close();
        line.show(2);

        assertThat(terminal.toString()).isEmpty();
    }

    @Test
    void eachLineCoversTheLastAndNothingIsLeftBehind() {
        line.report("Trying nodes", 3, 12);
        line.show(2);
        line.report("Planning", 0, 0);
        line.show(3);
        line.close();

        assertThat(terminal.toString()).matches("Trying nodes: 25% \\(2s\\)\rPlanning \\(3s\\) {9}\r {13}\r");
    }
}
