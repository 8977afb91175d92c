package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds a tree from any YAML with SnakeYAML's events, giving aliases and merge keys the meaning that kubectl does. */
final class YamlTrees {
    private static final String TAGS = "tag:yaml.org,2002:";
    private static final Set<String> TYPED_TAGS = Set.of(TAGS + "int", TAGS + "float", TAGS + "bool", TAGS + "null");
    private static final Plain MERGE = new Plain("<<");

    private final Parser events;
    private final Respelling respelling;
    private final Origin origin;
    private final Anchors anchors;
    private int values;

    /** The deepest level reached within the value being built. */
    private int deepest;

    private YamlTrees(Respelling text, Origin origin, Anchors anchors) {
        // With a buffer shorter than a scalar, the library takes quadratic time.
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(text.text().length() + 2)
                .setCodePointLimit(Integer.MAX_VALUE)
                .build();
        this.events = new ParserImpl(settings, new StreamReader(settings, text.text()));
        this.respelling = text;
        this.origin = origin;
        this.anchors = anchors;
    }

    static Object parse(byte[] bytes, Origin origin, Anchors anchors) {
        String text = decode(bytes, origin);
        anchors.countText(bytes.length);
        try {
            return new YamlTrees(new Respelling(text), origin, anchors).documents();
        } catch (MarkedYamlEngineException e) {
            throw refusal(e, text, origin);
        } catch (ReaderException e) {
            throw lineAt(text, text.indexOf(e.getCodePoint()), origin)
                    .refuse(String.format("not valid YAML: it holds the control character U+%04X", e.getCodePoint()));
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw origin.refuse("not valid YAML: " + e.getMessage());
        }
    }

    private static String decode(byte[] bytes, Origin origin) {
        CharBuffer text = CharBuffer.allocate(bytes.length);
        boolean malformed = StandardCharsets.UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(bytes), text, true)
                .isError();
        String decoded = text.flip().toString();
        if (malformed) {
            throw lineAt(decoded, decoded.length(), origin).refuse("this is not UTF-8 text; save the file as UTF-8");
        }
        return decoded;
    }

    private static Origin lineAt(String text, int index, Origin origin) {
        return origin.atLine(origin.line()
                + (int) text.chars()
                        .limit(Math.max(0, index))
                        .filter(c -> c == '\n')
                        .count());
    }

    private static InputException refusal(MarkedYamlEngineException e, String text, Origin origin) {
        int line = e.getProblemMark().map(Mark::getLine).orElse(0);
        boolean atEnd = e.getProblemMark().map(Mark::getIndex).orElse(0) >= text.codePointCount(0, text.length());
        String context = e.getContext() == null || e.getContext().isEmpty() ? "" : e.getContext() + ", ";
        return origin.atLine(origin.line() + line)
                .refuse("not valid YAML: " + context + e.getProblem() + (atEnd ? "; is the file cut off?" : ""));
    }

    /** The splitter leaves several documents together only where lines end in a lone carriage return. */
    private Object documents() {
        List<Object> documents = new ArrayList<>();
        while (events.hasNext()) {
            if (events.next().getEventId() == Event.ID.DocumentStart) {
                documents.add(value(events.next(), 0));
            }
        }
        return documents.isEmpty() ? Plain.NULL : documents.size() == 1 ? documents.get(0) : documents;
    }

    private Object value(Event event, int depth) {
        if (event instanceof AliasEvent alias) {
            Anchors.Anchored anchored = anchors.use(alias.getAlias().getValue(), origin.atLine(line(event)));
            count(anchored.values(), depth + anchored.height(), event);
            return anchored.tree();
        }
        int valuesBefore = values;
        int deepestOutside = deepest;
        deepest = depth;
        count(1, depth, event);
        Object value = event instanceof ScalarEvent scalar
                ? scalar(scalar)
                : event.getEventId() == Event.ID.MappingStart ? mapping(event, depth) : sequence(depth);
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(name -> anchors.define(
                        name.getValue(), new Anchors.Anchored(value, values - valuesBefore, deepest - depth)));
        deepest = Math.max(deepest, deepestOutside);
        return value;
    }

    private void count(int added, int depth, Event event) {
        values += added;
        deepest = Math.max(deepest, depth);
        if (depth > ReadLimits.DEPTH) {
            throw origin.atLine(line(event)).refuse(ReadLimits.TOO_DEEP);
        }
        if (values > ReadLimits.OBJECT_VALUES) {
            throw origin.refuse(
                    ReadLimits.TOO_MANY_VALUES + (event instanceof AliasEvent ? " once aliases expand" : ""));
        }
    }

    private Object scalar(ScalarEvent scalar) {
        String text = respelling.valueOf(scalar);
        if (scalar.getTag().filter((TAGS + "binary")::equals).isPresent()) {
            return new String(Base64.getMimeDecoder().decode(text), StandardCharsets.UTF_8);
        }
        boolean typed = scalar.getTag().map(TYPED_TAGS::contains).orElse(scalar.isPlain());
        return typed ? new Plain(text) : text;
    }

    private Object sequence(int depth) {
        List<Object> elements = new ArrayList<>();
        for (Event next = events.next(); next.getEventId() != Event.ID.SequenceEnd; next = events.next()) {
            elements.add(value(next, depth + 1));
        }
        return elements;
    }

    private Object mapping(Event start, int depth) {
        Mapping mapping = new Mapping(line(start));
        for (Event next = events.next(); next.getEventId() != Event.ID.MappingEnd; next = events.next()) {
            Object key = value(next, depth + 1);
            Object value = value(events.next(), depth + 1);
            if (key.equals(MERGE)) {
                merge(value, mapping, next);
            } else if (key instanceof Plain plain) {
                mapping.add(Plain.key(plain.text()), value, line(next));
            } else if (key instanceof String text) {
                mapping.add(text, value, line(next));
            } else {
                throw origin.atLine(line(next))
                        .refuse("a key must be text; if this is a template with {{ }}, render it first");
            }
        }
        return mapping;
    }

    /** Earlier mappings of a list win. As in kubectl, merged keys replace those above the merge key. */
    private void merge(Object value, Mapping target, Event key) {
        List<?> sources = value instanceof List<?> list ? list : List.of(value);
        for (int i = sources.size() - 1; i >= 0; i--) {
            if (!(sources.get(i) instanceof Mapping source)) {
                throw origin.atLine(line(key)).refuse("the merge key << takes a mapping or a list of mappings");
            }
            target.addAll(source);
        }
    }

    private int line(Event event) {
        return origin.line() + event.getStartMark().map(Mark::getLine).orElse(0);
    }
}
