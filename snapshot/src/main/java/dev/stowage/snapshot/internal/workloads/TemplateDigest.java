package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.convert.Fields;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * What a dump keeps in place of the parts of a template that it leaves out, so that a manifest which changes only those still rolls
 * out. Each of the {@linkplain TemplateFields settings} has a digest, as in {@code dnsPolicy=1a2b}. The program and the annotations,
 * where a secret may stand, share one. Sixteen bits miss one change in 65,536, and cannot give a secret back.
 */
public final class TemplateDigest {
    /** On a template that a dump has cut down. In the dumps of earlier releases its value is "true", with no digest. */
    public static final String ANNOTATION = "stowage.dev/redacted";

    private static final String PROGRAM = "program";
    private static final String OF_NOTHING = digest(null);

    private TemplateDigest() {}

    /** The annotation's value for a whole template, or the one that a template has from an earlier dump. */
    public static String of(PodTemplateSpec template) {
        String stated = annotationsOf(template).get(ANNOTATION);
        return stated != null
                ? stated
                : digests(template).entrySet().stream()
                        .filter(part -> part.getKey().equals(PROGRAM)
                                || !part.getValue().equals(OF_NOTHING))
                        .map(part -> part.getKey() + "=" + part.getValue())
                        .collect(Collectors.joining(" "));
    }

    static boolean isRedacted(PodTemplateSpec template) {
        return annotationsOf(template).containsKey(ANNOTATION);
    }

    static boolean mayBeOf(PodTemplateSpec redacted, PodTemplateSpec manifest) {
        Map<String, String> saved = savedDigests(redacted);
        Map<String, String> stated = isRedacted(manifest) ? savedDigests(manifest) : digests(manifest);
        return saved.isEmpty()
                || stated.entrySet().stream()
                        .allMatch(part -> part.getValue().equals(saved.getOrDefault(part.getKey(), OF_NOTHING)));
    }

    private static Map<String, String> savedDigests(PodTemplateSpec redacted) {
        return Stream.of(of(redacted).split(" ", -1))
                .map(part -> part.split("=", 2))
                .filter(part -> part.length == 2)
                .collect(Collectors.toMap(part -> part[0], part -> part[1], (first, again) -> first));
    }

    private static SortedMap<String, String> digests(PodTemplateSpec template) {
        SortedMap<String, String> annotations = new TreeMap<>(annotationsOf(template));
        // kubectl rollout restart sets this one, and applying a manifest leaves it there.
        annotations.remove("kubectl.kubernetes.io/restartedAt");
        TemplateFields fields = new TemplateFields(template);
        SortedMap<String, String> digests = new TreeMap<>();
        fields.settings().forEach((name, value) -> digests.put(name, digest(value)));
        digests.put(PROGRAM, digest(fields.program() + annotations));
        return digests;
    }

    private static String digest(@Nullable Object value) {
        CRC32 sum = new CRC32();
        sum.update(String.valueOf(value).getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits((short) sum.getValue());
    }

    private static Map<String, String> annotationsOf(PodTemplateSpec template) {
        return template.getMetadata() == null
                ? Map.of()
                : Fields.map(template.getMetadata().getAnnotations());
    }
}
