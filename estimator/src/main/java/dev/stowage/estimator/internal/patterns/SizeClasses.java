package dev.stowage.estimator.internal.patterns;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Merges classes of pods until the linear programme is small. Classes that measure the same are merged without loss. If
 * there are still too many, so are those of about the same size, and each counts as the largest of them.
 */
final class SizeClasses {
    private static final int MOST = 220;
    private static final int FINEST_GRID = 512;

    private final List<PatternKind> original;
    private final int[] wanted;
    private final List<List<Integer>> members;
    private final boolean exact;

    private SizeClasses(List<PatternKind> original, int[] wanted, List<List<Integer>> members, boolean exact) {
        this.original = original;
        this.wanted = wanted;
        this.members = members;
        this.exact = exact;
    }

    static SizeClasses of(List<PatternKind> kinds, int[] wanted) {
        List<List<Integer>> members = group(
                wanted,
                podClass -> kinds.stream()
                        .map(kind -> exactKey(kind, podClass, wanted))
                        .toList());
        boolean exact = members.size() <= MOST;
        for (int grid = FINEST_GRID; members.size() > MOST && grid > 0; grid = grid * 3 / 4) {
            int cells = grid;
            members = group(
                    wanted,
                    podClass -> kinds.stream()
                            .map(kind -> roughKey(kind, podClass, cells))
                            .toList());
        }
        return new SizeClasses(kinds, wanted, members.size() > MOST ? members.subList(0, MOST) : members, exact);
    }

    private static List<List<Integer>> group(int[] wanted, IntFunction<Object> key) {
        return List.copyOf(IntStream.range(0, wanted.length)
                .filter(i -> wanted[i] > 0)
                .boxed()
                .collect(Collectors.groupingBy(key::apply, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /** A class with a limit of its own for each node stays apart: two such classes may share a node. */
    private static Object exactKey(PatternKind kind, int podClass, int[] wanted) {
        if (kind.perNode(podClass) == 0) {
            return List.of();
        }
        boolean limited =
                kind.perNode(podClass) < Math.min(wanted[podClass], bySize(kind.capacity(), kind.demandOf(podClass)));
        return limited
                ? podClass
                : LongStream.of(kind.demandOf(podClass)).boxed().toList();
    }

    private static Object roughKey(PatternKind kind, int podClass, int grid) {
        if (kind.perNode(podClass) == 0) {
            return List.of();
        }
        long[] demand = kind.demandOf(podClass);
        Stream<Integer> cells = IntStream.range(0, demand.length)
                .mapToObj(k -> (int) Math.ceil((double) demand[k] * grid / (double) kind.capacity()[k]));
        return List.of(
                cells.toList(), kind.perNode(podClass) < bySize(kind.capacity(), demand) ? kind.perNode(podClass) : 0);
    }

    private static int bySize(long[] capacity, long[] demand) {
        return (int) IntStream.range(0, demand.length)
                .filter(k -> demand[k] > 0)
                .mapToLong(k -> capacity[k] / demand[k])
                .reduce(Integer.MAX_VALUE, Math::min);
    }

    /** Whether a bound on the merged classes holds for the original ones. */
    boolean isExact() {
        return exact;
    }

    int[] wanted() {
        return members.stream()
                .mapToInt(classes -> classes.stream().mapToInt(i -> wanted[i]).sum())
                .toArray();
    }

    List<PatternKind> kinds() {
        return original.stream().<PatternKind>map(Merged::new).toList();
    }

    /** The patterns in terms of the merged classes. After rounding up they may no longer fit, and are dropped. */
    List<Pattern> merge(List<Pattern> patterns) {
        return exact
                ? patterns.stream()
                        .distinct()
                        .map(pattern -> new Pattern(
                                pattern.kind(),
                                members.stream()
                                        .mapToInt(classes -> classes.stream()
                                                .mapToInt(pattern::count)
                                                .sum())
                                        .toArray()))
                        .toList()
                : List.of();
    }

    /** Deals the original classes' pods out to the nodes. */
    List<Pattern> split(List<Pattern> nodes) {
        int[] left = wanted.clone();
        List<Deque<Integer>> queues =
                members.stream().<Deque<Integer>>map(ArrayDeque::new).toList();
        List<Pattern> dealt = new ArrayList<>();
        for (Pattern node : nodes) {
            int[] counts = new int[wanted.length];
            for (int merged = 0; merged < queues.size(); merged++) {
                Deque<Integer> queue = queues.get(merged);
                for (int pod = 0; pod < node.count(merged); pod++) {
                    int podClass = queue.removeFirst();
                    counts[podClass]++;
                    if (--left[podClass] > 0) {
                        queue.addLast(podClass);
                    }
                }
            }
            dealt.add(new Pattern(node.kind(), counts));
        }
        return dealt;
    }

    private final class Merged implements PatternKind {
        private final PatternKind kind;
        private final long[][] demands;
        private final int[] perNode;

        Merged(PatternKind kind) {
            this.kind = kind;
            demands = members.stream()
                    .map(classes -> IntStream.range(0, kind.capacity().length)
                            .mapToLong(k -> classes.stream()
                                    .mapToLong(i -> kind.perNode(i) == 0 ? 0 : kind.demandOf(i)[k])
                                    .max()
                                    .orElseThrow())
                            .toArray())
                    .toArray(long[][]::new);
            perNode = IntStream.range(0, demands.length)
                    .map(i -> (int) Math.min(
                            bySize(kind.capacity(), demands[i]),
                            members.get(i).stream().mapToLong(kind::perNode).sum()))
                    .toArray();
        }

        @Override
        public double cost() {
            return kind.cost();
        }

        @Override
        public OptionalInt limit() {
            return kind.limit();
        }

        @Override
        public long[] capacity() {
            return kind.capacity();
        }

        @Override
        public long[] demandOf(int podClass) {
            return demands[podClass];
        }

        @Override
        public int perNode(int podClass) {
            return perNode[podClass];
        }
    }
}
