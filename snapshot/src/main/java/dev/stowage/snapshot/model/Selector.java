package dev.stowage.snapshot.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A label selector: all its requirements must hold. */
public final class Selector {
    /** What an empty selector means. */
    public static final Selector EVERYTHING = new Selector(List.of());

    /** What a missing selector means: a condition that no labels meet. */
    public static final Selector NOTHING =
            new Selector(List.of(new Requirement("", Requirement.Operator.IN, List.of())));

    private final List<Requirement> requirements;
    private final int hash;

    private Selector(List<Requirement> requirements) {
        this.requirements = requirements;
        this.hash = requirements.hashCode();
    }

    public static Selector of(Collection<Requirement> requirements) {
        if (requirements.isEmpty()) {
            return EVERYTHING;
        }
        return new Selector(requirements.stream()
                .distinct()
                .sorted(Comparator.comparing(Requirement::key))
                .toList());
    }

    /** Selects the objects that have all these labels. */
    public static Selector of(Labels labels) {
        if (labels.isEmpty()) {
            return EVERYTHING;
        }
        List<Requirement> sorted = new ArrayList<>();
        labels.toMap().forEach((key, value) -> sorted.add(Requirement.equal(key, value)));
        return new Selector(List.copyOf(sorted));
    }

    public List<Requirement> requirements() {
        return requirements;
    }

    public boolean matches(Labels labels) {
        for (int i = 0; i < requirements.size(); i++) {
            Requirement requirement = requirements.get(i);
            if (!requirement.accepts(labels.get(requirement.key()))) {
                return false;
            }
        }
        return true;
    }

    /** Selects what both select. */
    public Selector and(Selector other) {
        return of(Stream.concat(requirements.stream(), other.requirements.stream())
                .toList());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Selector that && hash == that.hash && requirements.equals(that.requirements));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        if (requirements.isEmpty() || equals(NOTHING)) {
            return requirements.isEmpty() ? "<everything>" : "<nothing>";
        }
        return requirements.stream().map(Requirement::toString).collect(Collectors.joining(","));
    }
}
