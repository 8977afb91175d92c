package dev.stowage.snapshot.internal.read;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.util.JsonRecyclerPools;

/** Builds a tree from one JSON value with Jackson's tokens. The splitter has checked its depth. */
final class JsonTrees {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .enable(TokenStreamFactory.Feature.INTERN_PROPERTY_NAMES)
            // kubectl accepts these three, since it reads such a file as YAML.
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(JsonReadFeature.ALLOW_YAML_COMMENTS)
            .enable(JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .build();

    private final JsonParser tokens;
    private final Origin origin;
    private int values;

    private JsonTrees(JsonParser tokens, Origin origin) {
        this.tokens = tokens;
        this.origin = origin;
    }

    static JsonParser tokens(byte[] bytes) {
        return FACTORY.createParser(ObjectReadContext.empty(), bytes);
    }

    static Object parse(byte[] bytes, Origin origin, Selection selection) {
        try (JsonParser tokens = tokens(bytes)) {
            return new JsonTrees(tokens, origin).value(tokens.nextToken(), selection);
        } catch (JacksonException e) {
            int line = e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr());
            // What follows a bracketed remark speaks of Jackson's own settings.
            String problem = e.getOriginalMessage().replaceFirst("(?s) \\((for|start marker|not recognized) .*", "");
            throw origin.atLine(origin.line() + line - 1).refuse("not valid JSON: " + problem);
        }
    }

    private Object value(JsonToken token, Selection selection) {
        if (++values > ReadLimits.OBJECT_VALUES) {
            throw origin.refuse(ReadLimits.TOO_MANY_VALUES);
        }
        return switch (token) {
            case START_OBJECT -> mapping(selection);
            case START_ARRAY -> list(selection);
            case VALUE_STRING -> tokens.getString();
            default -> new Plain(tokens.getString());
        };
    }

    private Mapping mapping(Selection selection) {
        Mapping mapping = new Mapping(line());
        for (String key = tokens.nextName(); key != null; key = tokens.nextName()) {
            int line = line();
            Selection within = selection.field(key, mapping);
            JsonToken token = tokens.nextToken();
            if (within == null) {
                tokens.skipChildren();
            } else {
                mapping.add(key, value(token, within), line);
            }
        }
        return mapping;
    }

    private List<Object> list(Selection selection) {
        List<Object> elements = new ArrayList<>();
        for (JsonToken token = tokens.nextToken(); token != JsonToken.END_ARRAY; token = tokens.nextToken()) {
            elements.add(value(token, selection));
        }
        return elements;
    }

    private int line() {
        return origin.line() + tokens.currentTokenLocation().getLineNr() - 1;
    }
}
