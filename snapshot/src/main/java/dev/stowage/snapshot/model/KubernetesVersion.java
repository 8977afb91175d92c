package dev.stowage.snapshot.model;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A version of Kubernetes, and the {@link Behaviour}s that follow from it. They are derived once, here, and everything
 * else asks for them by name. Immutable.
 */
public final class KubernetesVersion {
    private static final Pattern FORM = Pattern.compile("v?1\\.(\\d{1,4})(?:\\.(\\d{1,4}))?(?:[-+].*)?");

    /** Stands for the patch of a version that names none, which is taken to have every fix. */
    private static final int LATEST_PATCH = 99_999;

    private static final long PATCHES = LATEST_PATCH + 1L;

    /** The oldest version whose differences Stowage knows. */
    public static final KubernetesVersion OLDEST = parse("1.31");

    /** The newest version that Stowage knows, and the one that it assumes where nothing tells. */
    public static final KubernetesVersion NEWEST = parse("1.37");

    private final long rank;
    private final Set<Behaviour> behaviours;

    private KubernetesVersion(long rank, Set<Behaviour> behaviours) {
        this.rank = rank;
        this.behaviours = behaviours;
    }

    /**
     * Reads {@code 1.34}, {@code 1.34.3} or a kubelet's {@code v1.34.3-eks-113cf36}.
     *
     * @throws InputException if the text is none of these
     */
    public static KubernetesVersion parse(String text) {
        return tryParse(text)
                .orElseThrow(() ->
                        new InputException('"' + text + "\" is not a version of Kubernetes, such as 1.34 or 1.34.3"));
    }

    /** As {@link #parse}, and empty for other text, such as a virtual kubelet's. */
    public static Optional<KubernetesVersion> tryParse(String text) {
        return rankOf(text).map(rank -> {
            Set<Behaviour> behaviours = EnumSet.allOf(Behaviour.class);
            behaviours.removeIf(behaviour -> rank < rankOf(behaviour.since).orElseThrow()
                    || (behaviour.until != null
                            && rank >= rankOf(behaviour.until).orElseThrow()));
            return new KubernetesVersion(rank, behaviours);
        });
    }

    private static Optional<Long> rankOf(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        int patch = parts.group(2) == null ? LATEST_PATCH : Integer.parseInt(parts.group(2));
        return Optional.of(Integer.parseInt(parts.group(1)) * PATCHES + patch);
    }

    public boolean has(Behaviour behaviour) {
        return behaviours.contains(behaviour);
    }

    /** This version with a feature gate switched on. */
    public KubernetesVersion with(Behaviour behaviour) {
        if (has(behaviour)) {
            return this;
        }
        Set<Behaviour> more = EnumSet.of(behaviour);
        more.addAll(behaviours);
        return new KubernetesVersion(rank, more);
    }

    /** This version with one behaviour as it was before it came. */
    public KubernetesVersion without(Behaviour behaviour) {
        Set<Behaviour> fewer = EnumSet.noneOf(Behaviour.class);
        fewer.addAll(behaviours);
        fewer.remove(behaviour);
        return new KubernetesVersion(rank, fewer);
    }

    /** The later of the two. */
    public KubernetesVersion orNewer(KubernetesVersion other) {
        return other.rank > rank ? other : this;
    }

    /** What to tell the user if Stowage does not know this version. */
    public Optional<String> warning() {
        if (minor() > NEWEST.minor()) {
            return Optional.of("Kubernetes " + this + " is newer than any that Stowage knows, so the answer follows the"
                    + " rules of " + NEWEST);
        } else if (minor() < OLDEST.minor()) {
            return Optional.of("Kubernetes " + this + " is older than any that Stowage knows, so the answer follows the"
                    + " rules of " + OLDEST);
        }
        return Optional.empty();
    }

    private long minor() {
        return rank / PATCHES;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof KubernetesVersion that && rank == that.rank && behaviours.equals(that.behaviours));
    }

    @Override
    public int hashCode() {
        return Long.hashCode(rank);
    }

    /** Such as {@code 1.34.3}, or {@code 1.34} if no patch was named. */
    @Override
    public String toString() {
        long patch = rank % PATCHES;
        return "1." + minor() + (patch == LATEST_PATCH ? "" : "." + patch);
    }
}
