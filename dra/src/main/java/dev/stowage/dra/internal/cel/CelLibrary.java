package dev.stowage.dra.internal.cel;

import dev.cel.bundle.CelBuilder;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Collects functions, so that each overload's declaration and implementation are written together. */
@SuppressWarnings("Immutable") // The bodies are pure functions, which the checker cannot see.
final class CelLibrary {
    static final Type<Boolean> BOOL = new Type<>(SimpleType.BOOL, Boolean.class);
    static final Type<Long> INT = new Type<>(SimpleType.INT, Long.class);
    static final Type<Double> DOUBLE = new Type<>(SimpleType.DOUBLE, Double.class);
    static final Type<String> STRING = new Type<>(SimpleType.STRING, String.class);

    /** A CEL type with the class of its values. */
    record Type<T>(CelType cel, Class<T> java) {}

    private interface Declarer {
        CelOverloadDecl declare(String id, CelType result, List<CelType> parameters);
    }

    private final Map<String, List<CelOverloadDecl>> declarations = new LinkedHashMap<>();
    private final List<CelFunctionBinding> bindings = new ArrayList<>();

    <A> void function(String name, Type<A> first, Type<?> result, Function<A, Object> body) {
        add(
                CelOverloadDecl::newGlobalOverload,
                name,
                List.of(first),
                result,
                arguments -> body.apply(first.java.cast(arguments[0])));
    }

    <A, B> void function(String name, Type<A> first, Type<B> second, Type<?> result, BiFunction<A, B, Object> body) {
        add(
                CelOverloadDecl::newGlobalOverload,
                name,
                List.of(first, second),
                result,
                arguments -> body.apply(first.java.cast(arguments[0]), second.java.cast(arguments[1])));
    }

    <A> void method(String name, Type<A> target, Type<?> result, Function<A, Object> body) {
        method(name, List.of(target), result, arguments -> body.apply(target.java.cast(arguments[0])));
    }

    <A, B> void method(String name, Type<A> target, Type<B> argument, Type<?> result, BiFunction<A, B, Object> body) {
        method(
                name,
                List.of(target, argument),
                result,
                arguments -> body.apply(target.java.cast(arguments[0]), argument.java.cast(arguments[1])));
    }

    void method(String name, List<Type<?>> parameters, Type<?> result, CelFunctionOverload body) {
        add(CelOverloadDecl::newMemberOverload, name, parameters, result, body);
    }

    <T extends Comparable<T>> void comparisons(Type<T> type) {
        method("compareTo", type, type, INT, (left, right) -> (long) Integer.signum(left.compareTo(right)));
        method("isGreaterThan", type, type, BOOL, (left, right) -> left.compareTo(right) > 0);
        method("isLessThan", type, type, BOOL, (left, right) -> left.compareTo(right) < 0);
    }

    CelBuilder addTo(CelBuilder builder) {
        List<CelFunctionDecl> functions = new ArrayList<>();
        declarations.forEach(
                (name, overloads) -> functions.add(CelFunctionDecl.newFunctionDeclaration(name, overloads)));
        return builder.addFunctionDeclarations(functions).addFunctionBindings(bindings);
    }

    private void add(
            Declarer declarer, String name, List<Type<?>> parameters, Type<?> result, CelFunctionOverload body) {
        String id = "kubernetes_" + name + "_" + bindings.size();
        declarations
                .computeIfAbsent(name, key -> new ArrayList<>())
                .add(declarer.declare(
                        id, result.cel, parameters.stream().map(Type::cel).toList()));
        bindings.add(CelFunctionBinding.from(
                id, parameters.stream().<Class<?>>map(Type::java).toList(), body));
    }
}
