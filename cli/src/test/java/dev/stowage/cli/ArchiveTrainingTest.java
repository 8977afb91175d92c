package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.TestFiles;
import org.junit.jupiter.api.Test;

class ArchiveTrainingTest {
    /** The launcher ignores a failure, which would only make every run slower. */
    @Test
    void everyQuestionGetsAnAnswer() {
        assertThat(ArchiveTraining.statuses(TestFiles.example(""))).containsOnly(0);
    }
}
