package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.convert.Fields;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * What a dump keeps in place of a template's commands, environment and annotations, so that a manifest which changes only those
 * still rolls out. Sixteen bits miss one change in 65,536, and cannot give a secret back.
 */
public final class TemplateDigest {
    /** On a template that a dump has cut down. */
    public static final String ANNOTATION = "stowage.dev/redacted";

    /** Its value in the dumps of earlier releases, which have no digest. */
    private static final String UNKNOWN = "true";

    private TemplateDigest() {}

    /** The annotation's value for a whole template, or the one that a template has from an earlier dump. */
    public static String of(PodTemplateSpec template) {
        SortedMap<String, String> annotations = new TreeMap<>(annotationsOf(template));
        String stated = annotations.get(ANNOTATION);
        if (stated != null) {
            return stated;
        }
        // kubectl rollout restart sets this one, and applying a manifest leaves it there.
        annotations.remove("kubectl.kubernetes.io/restartedAt");
        CRC32 sum = new CRC32();
        sum.update(List.of(programs(template), annotations).toString().getBytes(StandardCharsets.UTF_8));
        return "crc-" + HexFormat.of().toHexDigits((short) sum.getValue());
    }

    static boolean isRedacted(PodTemplateSpec template) {
        return annotationsOf(template).containsKey(ANNOTATION);
    }

    static boolean mayBeOf(PodTemplateSpec redacted, PodTemplateSpec manifest) {
        return of(redacted).equals(UNKNOWN) || of(redacted).equals(of(manifest));
    }

    /** Each container's command, arguments and environment. */
    static List<List<Object>> programs(PodTemplateSpec template) {
        PodSpec spec = Objects.requireNonNullElseGet(template.getSpec(), PodSpec::new);
        return Stream.concat(Fields.list(spec.getInitContainers()).stream(), Fields.list(spec.getContainers()).stream())
                .map(container -> List.<Object>of(
                        Fields.list(container.getCommand()),
                        Fields.list(container.getArgs()),
                        Fields.list(container.getEnv()).stream()
                                .map(variable -> variable.getName() + "=" + Fields.text(variable.getValue()))
                                .toList()))
                .toList();
    }

    private static Map<String, String> annotationsOf(PodTemplateSpec template) {
        return template.getMetadata() == null
                ? Map.of()
                : Fields.map(template.getMetadata().getAnnotations());
    }
}
