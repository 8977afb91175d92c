package dev.stowage.dra.internal.cel;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A version as semver.org 2.0.0 defines it, less the build metadata, which no comparison sees. */
record SemanticVersion(long major, long minor, long patch, List<String> preRelease)
        implements Comparable<SemanticVersion> {
    private static final String NUMBER = "(0|[1-9]\\d{0,17})";
    private static final Pattern SYNTAX = Pattern.compile(
            NUMBER + "\\." + NUMBER + "\\." + NUMBER + "(?:-([0-9A-Za-z.-]+))?(?:\\+([0-9A-Za-z.-]+))?");
    private static final Pattern BAD_PRE_RELEASE = Pattern.compile("(^|\\.)(0\\d+)?(\\.|$)");
    private static final Pattern BAD_BUILD = Pattern.compile("(^|\\.)(\\.|$)");
    private static final Pattern LOOSE = Pattern.compile("v?0*(\\d+)(?:\\.0*(\\d+)(?:\\.0*(\\d+)(.*))?)?");

    /** Throws {@link IllegalArgumentException} if the text is no version. */
    static SemanticVersion parse(String text) {
        SemanticVersion version = tryParse(text);
        if (version == null) {
            throw new IllegalArgumentException('"' + text + "\" is not a semantic version such as 1.2.3");
        }
        return version;
    }

    static @Nullable SemanticVersion tryParse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()
                || (parts.group(4) != null
                        && BAD_PRE_RELEASE.matcher(parts.group(4)).find())
                || (parts.group(5) != null && BAD_BUILD.matcher(parts.group(5)).find())) {
            return null;
        }
        return new SemanticVersion(
                Long.parseLong(parts.group(1)),
                Long.parseLong(parts.group(2)),
                Long.parseLong(parts.group(3)),
                parts.group(4) == null ? List.of() : List.of(parts.group(4).split("\\.", -1)));
    }

    /** Drops a leading {@code v} and leading zeros, and fills in a missing minor or patch number. */
    static String normalize(String text) {
        Matcher parts = LOOSE.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        return parts.group(1) + "." + Objects.requireNonNullElse(parts.group(2), "0") + "."
                + Objects.requireNonNullElse(parts.group(3), "0") + Objects.requireNonNullElse(parts.group(4), "");
    }

    @Override
    public int compareTo(SemanticVersion other) {
        int order =
                Arrays.compare(new long[] {major, minor, patch}, new long[] {other.major, other.minor, other.patch});
        if (order != 0) {
            return order;
        }
        if (preRelease.isEmpty() || other.preRelease.isEmpty()) {
            return Boolean.compare(preRelease.isEmpty(), other.preRelease.isEmpty());
        }
        return Arrays.compare(
                preRelease.toArray(String[]::new),
                other.preRelease.toArray(String[]::new),
                SemanticVersion::compareIdentifiers);
    }

    /** Numbers come before words. They have no leading zeros, so the longer of two is the greater. */
    private static int compareIdentifiers(String left, String right) {
        int order = Integer.compare(digits(left), digits(right));
        return order != 0 ? order : left.compareTo(right);
    }

    private static int digits(String identifier) {
        return identifier.chars().allMatch(Character::isDigit) ? identifier.length() : Integer.MAX_VALUE;
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch + (preRelease.isEmpty() ? "" : "-" + String.join(".", preRelease));
    }
}
