package dev.stowage.snapshot.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.model.InputException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists that are long enough for threads. */
class LongListsTest {
    private static final int PODS = 3000;
    private static final String PADDING = "x".repeat(1000);

    @ParameterizedTest
    @ValueSource(strings = {"yaml", "json"})
    void objectsArriveLongBeforeTheListEnds(String syntax) {
        ByteArrayInputStream in = new ByteArrayInputStream(list(syntax).getBytes(UTF_8));
        AtomicInteger unreadAtFirstPod = new AtomicInteger();
        Set<String> names = ConcurrentHashMap.newKeySet();

        DumpReader.read(List.of(Path.of("-")), in, (object, origin) -> {
            unreadAtFirstPod.accumulateAndGet(in.available(), Math::max);
            names.add(object.getMetadata().getName());
        });

        assertThat(names).hasSize(PODS);
        assertThat(unreadAtFirstPod).hasPositiveValue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"yaml", "json"})
    void ofSeveralErrorsTheFirstInTheFileIsReported(String syntax) {
        String list = list(syntax);
        byte[] cut = list.substring(0, list.length() - 100).getBytes(UTF_8);
        ObjectSink sink = (object, origin) -> {
            if (Integer.parseInt(object.getMetadata().getName()) >= 2500) {
                throw new InputException("is bad");
            }
        };

        assertThatThrownBy(() -> DumpReader.read(List.of(Path.of("-")), new ByteArrayInputStream(cut), sink))
                .hasMessage("standard input:2503: Pod 2500: is bad");
    }

    @Test
    void aBugInTheSinkIsNotMistakenForBadInput() {
        InputStream in = new ByteArrayInputStream(list("json").getBytes(UTF_8));
        IllegalStateException bug = new IllegalStateException();

        assertThatThrownBy(() -> DumpReader.read(List.of(Path.of("-")), in, (object, origin) -> {
                    throw bug;
                }))
                .isSameAs(bug);
    }

    @Test
    void itemsWaitInAFileForAKindThatComesLast() {
        String items = IntStream.range(0, 1000)
                .mapToObj(i -> "- metadata:\n    name: p" + i + "\n    uid: " + PADDING.repeat(10) + "\n")
                .collect(Collectors.joining());

        Reading reading = Reading.of("apiVersion: v1\nitems:\n" + items + "kind: PodList\n");

        assertThat(reading.names())
                .isEqualTo(IntStream.range(0, 1000).mapToObj(i -> "Pod p" + i).toList());
        assertThat(reading.origins().get(999).line()).isEqualTo(3000);
    }

    /** Pod i stands on line i + 3. */
    private static String list(String syntax) {
        Stream<String> pods = IntStream.range(0, PODS)
                .mapToObj(i -> "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"" + i
                        + "\", \"uid\": \"" + PADDING + "\"}}");
        return syntax.equals("json")
                ? pods.collect(Collectors.joining(",\n", "{\n\"items\": [\n", "], \"kind\": \"List\"}"))
                : pods.collect(Collectors.joining("\n- ", "apiVersion: v1\nitems:\n- ", "\nkind: List"));
    }
}
