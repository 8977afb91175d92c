package dev.stowage.dra.internal.cel;

import static dev.stowage.dra.internal.cel.CelLibrary.BOOL;
import static dev.stowage.dra.internal.cel.CelLibrary.INT;

import com.google.common.primitives.UnsignedLong;
import dev.cel.common.types.ListType;
import dev.cel.common.types.TypeParamType;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Kubernetes' list library. */
@SuppressWarnings({"rawtypes", "unchecked"}) // CEL's lists are untyped at run time; elements are checked as they come.
final class ListFunctions {
    private static final CelLibrary.Type<Object> ELEMENT =
            new CelLibrary.Type<>(TypeParamType.create("T"), Object.class);
    private static final CelLibrary.Type<List> LIST = new CelLibrary.Type<>(ListType.create(ELEMENT.cel()), List.class);

    private ListFunctions() {}

    static void addTo(CelLibrary library) {
        library.method("isSorted", LIST, BOOL, ListFunctions::isSorted);
        library.method("min", LIST, ELEMENT, list -> Collections.min(nonEmpty(list), ListFunctions::compare));
        library.method("max", LIST, ELEMENT, list -> Collections.max(nonEmpty(list), ListFunctions::compare));
        library.method("sum", LIST, ELEMENT, ListFunctions::sum);
        library.method("indexOf", LIST, ELEMENT, INT, (list, element) -> (long) list.indexOf(element));
        library.method("lastIndexOf", LIST, ELEMENT, INT, (list, element) -> (long) list.lastIndexOf(element));
    }

    private static boolean isSorted(List<?> list) {
        return IntStream.range(1, list.size()).allMatch(i -> compare(list.get(i - 1), list.get(i)) <= 0);
    }

    private static List<Object> nonEmpty(List list) {
        if (list.isEmpty()) {
            throw new IllegalArgumentException("an empty list has no minimum or maximum");
        }
        return list;
    }

    private static int compare(Object left, Object right) {
        if (left.getClass() == right.getClass() && left instanceof Comparable comparable) {
            return comparable.compareTo(right);
        }
        if (left instanceof Number first && right instanceof Number second) {
            return Double.compare(first.doubleValue(), second.doubleValue());
        }
        throw new IllegalArgumentException("cannot compare " + left + " with " + right);
    }

    private static Object sum(List<Object> list) {
        return list.stream().reduce(ListFunctions::add).orElse(0L);
    }

    private static Object add(Object left, Object right) {
        if (left instanceof Long first && right instanceof Long second) {
            return Math.addExact(first, second);
        }
        if (left instanceof Double first && right instanceof Double second) {
            return first + second;
        }
        if (left instanceof UnsignedLong first && right instanceof UnsignedLong second) {
            return UnsignedLong.valueOf(first.bigIntegerValue().add(second.bigIntegerValue()));
        }
        if (left instanceof Duration first && right instanceof Duration second) {
            return first.plus(second);
        }
        throw new IllegalArgumentException("cannot add " + left + " and " + right);
    }
}
