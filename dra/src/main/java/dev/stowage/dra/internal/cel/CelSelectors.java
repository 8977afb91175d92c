package dev.stowage.dra.internal.cel;

import com.google.common.collect.ImmutableList;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelKind;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelListsExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelStandardFunctions;
import dev.cel.runtime.standard.InOperator;
import dev.stowage.dra.internal.SelectorResult;
import dev.stowage.snapshot.devices.DeviceProperties;
import java.util.EnumSet;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compiles device selectors. Touching this class loads CEL, so nothing does before the first selector. */
public final class CelSelectors {
    /** The API server's limit. */
    private static final int MAX_EXPRESSION_LENGTH = 10 * 1024;

    /** Calls into the libraries of Kubernetes that have no counterpart here. */
    private static final Pattern MISSING_FUNCTION = Pattern.compile(
            "\\b(url|isURL|ip|isIP|ip\\.isCanonical|cidr|isCIDR|format\\.\\w+|lists\\.range|format|transformMapEntry)\\s*\\(");

    private static final Cel CEL = environment();

    private CelSelectors() {}

    /** The selector as a function that any thread may call. One that does not compile says so of every device. */
    public static Function<DeviceProperties, SelectorResult> compile(String expression) {
        SelectorResult problem;
        try {
            CelAbstractSyntaxTree tree = CEL.compile(expression).getAst();
            CelKind result = tree.getResultType().kind();
            if (result == CelKind.BOOL || result == CelKind.DYN) {
                CelRuntime.Program program = CEL.createProgram(tree);
                return device -> run(program, device);
            }
            problem = compileError(
                    "must evaluate to bool, not " + tree.getResultType().name());
        } catch (CelValidationException invalid) {
            Matcher missing = MISSING_FUNCTION.matcher(expression);
            problem = missing.find()
                    ? new SelectorResult(
                            SelectorResult.Kind.UNSUPPORTED, "Stowage lacks the CEL function " + missing.group(1))
                    : compileError(describe(invalid.getErrors().get(0)));
        } catch (CelEvaluationException unplannable) {
            problem = compileError(describe(unplannable));
        }
        SelectorResult always = problem;
        return device -> always;
    }

    private static SelectorResult run(CelRuntime.Program program, DeviceProperties device) {
        CostMeter meter = new CostMeter();
        SelectorResult match;
        try {
            Object result = program.trace(Map.of(DeviceVariable.NAME, DeviceVariable.of(device)), meter);
            match = result instanceof Boolean matches
                    ? SelectorResult.of(matches)
                    : runtimeError("the result is " + result + ", not a bool");
        } catch (CelEvaluationException | IllegalArgumentException failure) {
            match = runtimeError(describe(failure));
        }
        // An operator such as || may have absorbed the meter's exception.
        return meter.isExhausted() ? runtimeError(CostMeter.EXCEEDED) : match;
    }

    private static String describe(CelIssue issue) {
        return issue.getMessage() + " at line "
                + Math.max(1, issue.getSourceLocation().getLine()) + ", column "
                + Math.max(1, issue.getSourceLocation().getColumn() + 1);
    }

    private static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null && cause.getMessage() != null
                ? describe(cause)
                : String.valueOf(failure.getMessage()).replaceFirst("^evaluation error[^ ]*( at \\S+)?: ", "");
    }

    private static SelectorResult compileError(String problem) {
        return new SelectorResult(SelectorResult.Kind.ERROR, "CEL compile error: " + problem);
    }

    private static SelectorResult runtimeError(String problem) {
        return new SelectorResult(SelectorResult.Kind.ERROR, "CEL runtime error: " + problem);
    }

    private static Cel environment() {
        CelOptions options = CelOptions.current()
                .enablePrattParser(true)
                .enableHeterogeneousNumericComparisons(true)
                .maxExpressionCodePointSize(MAX_EXPRESSION_LENGTH)
                .comprehensionMaxIterations(CostMeter.LIMIT)
                .build();
        CelListsExtensions lists =
                CelExtensions.lists(EnumSet.complementOf(EnumSet.of(CelListsExtensions.Function.RANGE)));
        CelBuilder builder = CelFactory.plannerCelBuilder()
                .setOptions(options)
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .setStandardFunctions(CelStandardFunctions.newBuilder()
                        .filterFunctions((function, overload) -> overload != InOperator.InOverload.IN_MAP)
                        .build())
                .addFunctionBindings(DeviceVariable.IN_MAP)
                .setTypeProvider(DeviceVariable.TYPES)
                .addVar(DeviceVariable.NAME, DeviceVariable.TYPE)
                .addCompilerLibraries(ImmutableList.of(
                        CelExtensions.bindings(),
                        CelExtensions.strings(),
                        CelExtensions.optional(),
                        CelExtensions.sets(options),
                        CelExtensions.comprehensions(),
                        lists))
                .addRuntimeLibraries(ImmutableList.of(
                        CelExtensions.strings(),
                        CelExtensions.optional(),
                        CelExtensions.sets(options),
                        CelExtensions.comprehensions(),
                        lists));
        CelLibrary library = new CelLibrary();
        QuantityFunctions.addTo(library);
        VersionFunctions.addTo(library);
        ListFunctions.addTo(library);
        RegexFunctions.addTo(library);
        return library.addTo(builder).build();
    }
}
