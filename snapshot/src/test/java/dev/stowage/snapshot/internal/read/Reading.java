package dev.stowage.snapshot.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** What one read delivered, in file order. */
record Reading(List<HasMetadata> objects, List<Origin> origins, ReadReport report) {
    static Reading of(String text) {
        return of(text.getBytes(UTF_8));
    }

    static Reading of(byte[] bytes) {
        return of(new ByteArrayInputStream(bytes), Path.of("-"));
    }

    static Reading of(Path... files) {
        return of(InputStream.nullInputStream(), files);
    }

    static Reading of(InputStream in, Path... files) {
        List<Map.Entry<Origin, HasMetadata>> seen = Collections.synchronizedList(new ArrayList<>());
        ReadReport report =
                DumpReader.read(List.of(files), in, (object, origin) -> seen.add(Map.entry(origin, object)));
        seen.sort(Map.Entry.comparingByKey(Comparator.comparing(Origin::file).thenComparingInt(Origin::line)));
        return new Reading(
                seen.stream().map(Map.Entry::getValue).toList(),
                seen.stream().map(Map.Entry::getKey).toList(),
                report);
    }

    /** The message with which the text is refused, with {@code in} as its file. */
    static String refusal(String text) {
        return refusal(text.getBytes(UTF_8));
    }

    static String refusal(byte[] bytes) {
        try {
            throw new AssertionError("accepted, with " + of(bytes).names());
        } catch (InputException e) {
            return e.getMessage().replace("standard input", "in");
        }
    }

    /** A hand-written pod {@code shop/web}, whose spec starts on line 5. */
    static String pod(String spec) {
        return "apiVersion: v1\nkind: Pod\nmetadata: {name: web, namespace: shop}\nspec:\n" + spec.indent(2);
    }

    static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    List<String> names() {
        return objects.stream()
                .map(object -> object.getKind() + " " + object.getMetadata().getName())
                .toList();
    }

    List<String> warnings() {
        return report.warnings().stream()
                .map(warning -> warning.replace("standard input", "in"))
                .toList();
    }

    <T> T only(Class<T> type) {
        List<T> found =
                objects.stream().filter(type::isInstance).map(type::cast).toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }
}
