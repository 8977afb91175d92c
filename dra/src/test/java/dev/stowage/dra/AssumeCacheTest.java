package dev.stowage.dra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.dra.AssumeCache.Assumption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class AssumeCacheTest {
    private record Claim(String name, long version, String state) {}

    private record Change(Claim before, Claim after) {}

    private static final Claim FREE = new Claim("a", 1, "free");
    private static final Claim ALLOCATED = new Claim("a", 2, "allocated");
    private static final Claim FREED = new Claim("a", 3, "free");

    private final AssumeCache<String, Claim> cache = new AssumeCache<>(Claim::name, Claim::version);

    private static List<Change> listenTo(AssumeCache<String, Claim> cache) {
        List<Change> heard = new ArrayList<>();
        cache.addHandler((before, after) -> heard.add(new Change(before, after)));
        return heard;
    }

    @Example
    void anAssumedVersionHidesTheInformersUntilItIsRestored() {
        List<Change> heard = listenTo(cache);
        cache.inform(FREE);
        assertThat(cache.assume(ALLOCATED)).isEqualTo(Assumption.ASSUMED);
        assertThat(cache.list()).containsExactly(ALLOCATED);
        assertThat(cache.getInformed("a")).contains(FREE);
        cache.restore("a");
        cache.restore("a");
        cache.informDeleted("a");
        assertThat(heard)
                .containsExactly(
                        new Change(null, FREE),
                        new Change(FREE, ALLOCATED),
                        new Change(ALLOCATED, FREE),
                        new Change(FREE, null));
    }

    @Example
    void anOlderVersionNeverReplacesANewerOne() {
        assertThat(cache.assume(FREE)).isEqualTo(Assumption.NOT_FOUND);
        cache.inform(FREE);
        cache.assume(FREED);
        cache.inform(ALLOCATED);
        cache.inform(FREE);
        assertThat(cache.assume(ALLOCATED)).isEqualTo(Assumption.OUT_OF_DATE);
        assertThat(cache.get("a")).contains(FREED);
        cache.restore("a");
        assertThat(cache.get("a")).contains(ALLOCATED);
    }

    @Example
    void aResyncDoesNotUndoAnAssumption() {
        Claim assumed = new Claim("a", 1, "allocated");
        cache.inform(FREE);
        cache.assume(assumed);
        cache.inform(FREE);
        assertThat(cache.get("a")).contains(assumed);
    }

    @Example
    void aDeallocationIsHeardThoughTheInformerNeverShowedTheClaimAllocated() {
        cache.inform(FREE);
        cache.assume(ALLOCATED);
        List<Change> heard = listenTo(cache);
        cache.inform(FREED);
        assertThat(heard).containsExactly(new Change(null, ALLOCATED), new Change(ALLOCATED, FREED));
    }

    @Example
    void aHandlerRunsOutsideTheLockOnTheWritersThreadAndMayWrite() {
        Thread writer = Thread.currentThread();
        cache.addHandler((before, after) -> {
            assertThat(Thread.currentThread()).isSameAs(writer);
            assertThat(CompletableFuture.supplyAsync(cache::list)).succeedsWithin(Duration.ofMinutes(1));
            if (before == null) {
                cache.assume(ALLOCATED);
            }
        });
        List<Change> heard = listenTo(cache);
        cache.inform(FREE);
        assertThat(heard).containsExactly(new Change(null, FREE), new Change(FREE, ALLOCATED));
    }

    @Example
    void aHandlerThatThrowsCostsTheOthersNoEvent() {
        cache.addHandler((before, after) -> {
            throw new IllegalStateException("broken");
        });
        List<Change> heard = listenTo(cache);
        assertThatThrownBy(() -> cache.inform(FREE)).hasMessage("broken");
        assertThatThrownBy(() -> cache.inform(FREED)).hasMessage("broken");
        assertThat(heard).containsExactly(new Change(null, FREE), new Change(FREE, FREED));
    }

    @Property(seed = "5", tries = 25)
    void underConcurrentWritersEveryHandlerHearsAnUnbrokenChainThatEndsInTheCachesState(@ForAll long seed)
            throws Exception {
        AssumeCache<String, Claim> shared = new AssumeCache<>(Claim::name, Claim::version);
        List<Change> first = listenTo(shared);
        List<Change> second = listenTo(shared);
        AtomicLong versions = new AtomicLong();
        CyclicBarrier start = new CyclicBarrier(4);
        List<Callable<List<Change>>> writers = IntStream.range(0, 4)
                .<Callable<List<Change>>>mapToObj(writer -> () -> {
                    SplittableRandom random = new SplittableRandom(seed + writer);
                    start.await();
                    write(shared, random, versions);
                    List<Change> late = listenTo(shared);
                    write(shared, random, versions);
                    return late;
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<List<Change>> late : threads.invokeAll(writers)) {
                assertThat(replay(late.get())).containsExactlyInAnyOrderElementsOf(shared.list());
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(replay(first)).containsExactlyInAnyOrderElementsOf(shared.list());
        assertThat(second).isNotEmpty().isEqualTo(first);
    }

    private static void write(AssumeCache<String, Claim> cache, SplittableRandom random, AtomicLong versions) {
        for (int i = 0; i < 300; i++) {
            Claim claim = new Claim("claim-" + random.nextInt(3), versions.incrementAndGet(), "any");
            switch (random.nextInt(7)) {
                case 0 -> cache.informDeleted(claim.name());
                case 1 -> cache.restore(claim.name());
                case 2, 3 -> cache.assume(claim);
                default -> cache.inform(claim);
            }
        }
    }

    private static Collection<Claim> replay(List<Change> changes) {
        Map<String, Claim> state = new HashMap<>();
        for (Change change : changes) {
            Claim replaced = change.after == null
                    ? state.remove(change.before.name)
                    : state.put(change.after.name, change.after);
            assertThat(change.before).isEqualTo(replaced);
        }
        return state.values();
    }
}
