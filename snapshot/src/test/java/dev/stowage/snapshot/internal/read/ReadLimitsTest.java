package dev.stowage.snapshot.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadLimitsTest {
    @Test
    void anObjectMayNotBeLargerThanTheLimit() {
        String text = "x".repeat(ReadLimits.OBJECT_BYTES);

        assertThat(Reading.refusal(Reading.pod("hostname: " + text))).isEqualTo("in:1: " + ReadLimits.TOO_LARGE);
        assertThat(Reading.refusal("{\"items\": [\n{\"a\": \"" + text + "\"}]}"))
                .isEqualTo("in:2: " + ReadLimits.TOO_LARGE);
    }

    @Test
    void anObjectMayNotHaveMoreValuesThanTheLimit() {
        String values = "[" + "0,\n".repeat(ReadLimits.OBJECT_VALUES) + "0]";

        assertThat(Reading.refusal("{\"a\": " + values + "}")).isEqualTo("in:1: " + ReadLimits.TOO_MANY_VALUES);
        assertThat(Reading.refusal("a: " + values)).isEqualTo("in:1: " + ReadLimits.TOO_MANY_VALUES);
    }

    @Test
    void valuesMayNotBeNestedDeeperThanTheLimit() {
        String deep = "[".repeat(50_000) + "]".repeat(50_000);
        String indented =
                IntStream.range(0, 300).mapToObj(i -> " ".repeat(i) + "a:\n").collect(Collectors.joining());
        String chained = IntStream.range(1, 300)
                .mapToObj(i -> "a" + i + ": &a" + i + " [*a" + (i - 1) + "]\n")
                .collect(Collectors.joining("", "a0: &a0 []\n", ""));

        for (String text : List.of("{\"a\": " + deep + "}", "a: " + deep, "- ".repeat(50_000), indented, chained)) {
            assertThat(Reading.refusal(text)).endsWith(ReadLimits.TOO_DEEP);
        }
    }

    @Test
    void aliasesMayNotInflateAnObject() {
        assertThat(Reading.refusal(laughs(9))).endsWith(ReadLimits.TOO_MANY_VALUES + " once aliases expand");
    }

    @Test
    void aliasesMayNotInflateAFileThroughManyItems() {
        String list = laughs(4) + "kind: List\nitems:\n" + "- {kind: Secret, data: *a4}\n".repeat(100);

        assertThat(Reading.refusal(list)).contains("aliases expand beyond the limit");
    }

    @Test
    void anAliasMayNotReferToItself() {
        assertThat(Reading.refusal("a: &a [*a]")).contains("no finished anchor");
    }

    @Test
    void gzipMayNotExpandBeyondTheLimit() throws IOException {
        byte[] member = Reading.gzip(new byte[4 << 20]);
        List<InputStream> all = Stream.<InputStream>generate(() -> new ByteArrayInputStream(member))
                .limit(200)
                .toList();

        try (InputStream bomb = new Gunzip(new java.io.SequenceInputStream(Collections.enumeration(all)), "bomb.gz")) {
            assertThatThrownBy(() -> bomb.transferTo(java.io.OutputStream.nullOutputStream()))
                    .hasMessageStartingWith("bomb.gz: expands beyond the limit of 128 MiB plus 400 times its size");
        }
    }

    /** Each level has ten of the one before. */
    private static String laughs(int levels) {
        StringBuilder text = new StringBuilder("a0: &a0 [ha, ha, ha, ha, ha]\n");
        for (int i = 1; i <= levels; i++) {
            text.append("a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ", ").repeat(10) + "]\n");
        }
        return text.toString();
    }
}
