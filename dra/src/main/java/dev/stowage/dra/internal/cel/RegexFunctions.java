package dev.stowage.dra.internal.cel;

import static dev.stowage.dra.internal.cel.CelLibrary.INT;
import static dev.stowage.dra.internal.cel.CelLibrary.STRING;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.cel.common.types.ListType;
import java.util.ArrayList;
import java.util.List;

/** Kubernetes' regex library, on RE2 as there: the same syntax, in linear time. */
final class RegexFunctions {
    private static final CelLibrary.Type<?> STRINGS = new CelLibrary.Type<>(ListType.create(STRING.cel()), List.class);

    private RegexFunctions() {}

    static void addTo(CelLibrary library) {
        library.method("find", STRING, STRING, STRING, (text, regex) -> String.join("", findAll(text, regex, 1)));
        library.method("findAll", STRING, STRING, STRINGS, (text, regex) -> findAll(text, regex, Long.MAX_VALUE));
        library.method("findAll", List.of(STRING, STRING, INT), STRINGS, arguments -> {
            long limit = (Long) arguments[2];
            return findAll((String) arguments[0], (String) arguments[1], limit < 0 ? Long.MAX_VALUE : limit);
        });
    }

    private static List<String> findAll(String text, String regex, long limit) {
        List<String> found = new ArrayList<>();
        Matcher matcher = Pattern.compile(regex).matcher(text);
        while (found.size() < limit && matcher.find()) {
            found.add(matcher.group());
        }
        return found;
    }
}
