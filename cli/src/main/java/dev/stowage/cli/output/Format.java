package dev.stowage.cli.output;

import dev.stowage.snapshot.model.InputException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.dataformat.yaml.YAMLFactory;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** The values of {@code --output}. */
public enum Format {
    TABLE,
    JSON,
    YAML,
    HTML;

    public void print(Answer answer, Map<String, Integer> skippedKinds, PrintWriter out) {
        switch (this) {
            case TABLE -> table(answer, skippedKinds, new Page(out));
            case JSON -> {
                write(envelope(answer, skippedKinds), json(out));
                out.print('\n');
            }
            case YAML -> write(envelope(answer, skippedKinds), yaml(new EscapingWriter(out)));
            case HTML ->
                answer.report()
                        .orElseThrow(() ->
                                new InputException("--output: this command has no html form; use table, json or yaml"))
                        .list("Warnings", answer.warnings())
                        .writeTo(out);
        }
    }

    private static void table(Answer answer, Map<String, Integer> skippedKinds, Page page) {
        answer.describe(page);
        if (!answer.warnings().isEmpty()) {
            page.heading("Warnings");
            answer.warnings().forEach(warning -> page.line(1, warning));
        }
        if (!skippedKinds.isEmpty()) {
            page.gap();
            page.line(
                    0,
                    "Skipped as of no use here: "
                            + skippedKinds.entrySet().stream()
                                    .map(kind -> kind.getValue() + " " + kind.getKey())
                                    .collect(Collectors.joining(", "))
                            + ".");
        }
    }

    private static Tree envelope(Answer answer, Map<String, Integer> skippedKinds) {
        return new Tree()
                .put("apiVersion", "stowage.dev/v1")
                .put("kind", answer.kind())
                .putAll(answer.fields())
                .put("notEvaluated", answer.notEvaluated())
                .put("warnings", answer.warnings())
                .put("skippedKinds", skippedKinds);
    }

    private static void write(Tree tree, JsonGenerator generator) {
        try (generator) {
            tree.writeTo(generator);
        }
    }

    private static JsonGenerator json(Writer out) {
        Separators separators = Separators.createDefaultInstance()
                .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        ObjectWriteContext pretty = new ObjectWriteContext.Base() {
            @Override
            public PrettyPrinter getPrettyPrinter() {
                return new DefaultPrettyPrinter(separators)
                        .withObjectIndenter(indenter)
                        .withArrayIndenter(indenter);
            }
        };
        // Escaping all but ASCII keeps a terminal's own control characters out of the output too.
        return JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .highestNonEscapedChar('~')
                .build()
                .createGenerator(pretty, out);
    }

    private static JsonGenerator yaml(Writer out) {
        return YAMLFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER)
                .disable(YAMLWriteFeature.SPLIT_LINES)
                .disable(YAMLWriteFeature.MINIMIZE_QUOTES)
                .build()
                .createGenerator(ObjectWriteContext.empty(), out);
    }
}
