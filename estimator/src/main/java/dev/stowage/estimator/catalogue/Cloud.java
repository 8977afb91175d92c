package dev.stowage.estimator.catalogue;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** A provider whose instance types and reservations Stowage knows. */
public enum Cloud {
    AWS("AWS", "us-east-1", "2026-07-20", "a", "b", "c"),
    GCP("Google Cloud", "us-central1", "2026-08-03", "-a", "-b", "-c"),
    AZURE("Azure", "eastus", "2026-06-18", "-1", "-2", "-3");

    private static final Pattern AWS_TYPE =
            Pattern.compile("(?i)[a-z][a-z\\d-]*\\.(nano|micro|small|medium|\\d*x?large|metal.*)");
    private static final Pattern GCP_TYPE = Pattern.compile("(?i)[a-z]\\d[a-z]?-[a-z].*");

    private final String title;
    private final String region;
    private final String date;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> zoneSuffixes;

    Cloud(String title, String region, String date, String... zoneSuffixes) {
        this.title = title;
        this.region = region;
        this.date = date;
        this.zoneSuffixes = List.of(zoneSuffixes);
    }

    /** The region of the built-in prices. */
    public String region() {
        return region;
    }

    /** Where the built-in prices come from, such as {@code AWS us-east-1 on 2026-07-20}. */
    public String priceList() {
        return title + " " + region + " on " + date;
    }

    /** The usual names of a region's first three zones. */
    public List<String> zonesOf(String someRegion) {
        return zoneSuffixes.stream().map(suffix -> someRegion + suffix).toList();
    }

    /** The name on the command line and in a catalogue: {@code aws}, {@code gcp} or {@code azure}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Optional<Cloud> named(String name) {
        for (Cloud cloud : values()) {
            if (cloud.name().equalsIgnoreCase(name)) {
                return Optional.of(cloud);
            }
        }
        return Optional.empty();
    }

    /** By the form of a type's name: {@code m5.large}, {@code n2-standard-4} or {@code Standard_D4s_v5}. */
    static Optional<Cloud> ofType(String type) {
        if (type.regionMatches(true, 0, "standard_", 0, "standard_".length())) {
            return Optional.of(AZURE);
        }
        if (AWS_TYPE.matcher(type).matches()) {
            return Optional.of(AWS);
        }
        return GCP_TYPE.matcher(type).matches() ? Optional.of(GCP) : Optional.empty();
    }
}
