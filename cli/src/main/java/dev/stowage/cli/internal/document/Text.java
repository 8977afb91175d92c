package dev.stowage.cli.internal.document;

import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words and figures as every form for people shows them. */
public final class Text {
    private Text() {}

    /** The text with control and direction characters spelt out, so that input cannot drive a terminal or forge a line. */
    public static String safe(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        text.codePoints().forEach(character -> {
            int type = Character.getType(character);
            if (type == Character.CONTROL
                    || type == Character.FORMAT
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR) {
                shown.append(character == '\n' ? "\\n" : String.format(Locale.ROOT, "\\u%04x", character));
            } else {
                shown.appendCodePoint(character);
            }
        });
        return shown.toString();
    }

    /** {@code FIRST_FIT} as {@code first-fit}. */
    public static String flagValue(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** {@code NEVER_FITS} as {@code NeverFits}. */
    public static String camelCase(Enum<?> value) {
        return Stream.of(value.name().split("_", -1))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    /** Such as {@code 12,500}. */
    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public static String percent(double part, double whole) {
        return whole == 0 ? "-" : Math.round(100 * part / whole) + "%";
    }

    /** Pods by workload, such as {@code shop/web (3 pods)}; a workload's only pod goes by its own name. */
    public static Vector<String> workloads(Seq<PodInfo> pods) {
        Map<String, List<PodInfo>> byWorkload = new TreeMap<>();
        pods.forEach(pod -> byWorkload
                .computeIfAbsent(pod.namespace() + "/" + pod.workload().name(), unused -> new ArrayList<>())
                .add(pod));
        return Vector.ofAll(byWorkload.entrySet())
                .map(entry -> entry.getValue().size() == 1
                        ? entry.getValue().get(0).toString()
                        : entry.getKey() + " (" + entry.getValue().size() + " pods)");
    }

    /** As {@link #workloads}, on one line, and cut short if there are many. */
    public static String someWorkloads(Seq<PodInfo> pods) {
        Vector<String> all = workloads(pods);
        return all.size() <= 6
                ? all.mkString(", ")
                : all.take(5).mkString(", ") + " and " + (all.size() - 5) + " more workloads";
    }
}
