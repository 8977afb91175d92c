package dev.stowage.cli.internal.render;

import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.cli.internal.render.html.HtmlRenderer;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.function.Supplier;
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
    MARKDOWN,
    HTML;

    /** Builds only the one of the document and the tree that this form needs. */
    public void print(String command, Supplier<Document> document, Supplier<Tree> tree, PrintWriter out) {
        switch (this) {
            case TABLE -> new TextRenderer(out, Terminal.current()).write(document.get());
            case MARKDOWN -> new MarkdownRenderer(out).write(document.get());
            case HTML -> HtmlRenderer.write(command, document.get(), out);
            case JSON -> {
                write(tree.get(), json(out));
                out.print('\n');
            }
            case YAML -> write(tree.get(), yaml(new EscapingWriter(out)));
        }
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
