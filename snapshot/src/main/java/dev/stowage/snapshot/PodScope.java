package dev.stowage.snapshot;

import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Selector;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells the snapshot which pods an index cares about, so that it can find them by look-up rather than by a scan. */
public final class PodScope {
    private static final PodScope ALL = new PodScope(List.of());
    private static final String YES = "yes";

    private final List<Journal.Lookup<PlacedPod>> lookups;

    private record ByLabel(String key) implements Journal.Facet<PlacedPod> {
        @Override
        public @Nullable String of(PlacedPod placed) {
            return placed.pod().labels().get(key);
        }
    }

    private record ByTest(Predicate<PodInfo> test) implements Journal.Facet<PlacedPod> {
        @Override
        public @Nullable String of(PlacedPod placed) {
            return test.test(placed.pod()) ? YES : null;
        }
    }

    private PodScope(List<Journal.Lookup<PlacedPod>> lookups) {
        this.lookups = lookups;
    }

    public static PodScope all() {
        return ALL;
    }

    /** The pods that the selector matches. */
    public static PodScope selectedBy(Selector selector) {
        return new PodScope(selector.requirements().stream()
                .filter(requirement -> requirement.operator() == Requirement.Operator.IN)
                .map(requirement -> new Journal.Lookup<>(
                        new ByLabel(requirement.key()),
                        requirement.values().stream().distinct().toList()))
                .toList());
    }

    /** The pods that pass a test. Each test costs one scan, shared by all snapshots of a frozen base: keep it in a constant. */
    public static PodScope where(Predicate<PodInfo> test) {
        return new PodScope(List.of(new Journal.Lookup<>(new ByTest(test), List.of(YES))));
    }

    List<Journal.Lookup<PlacedPod>> lookups() {
        return lookups;
    }
}
