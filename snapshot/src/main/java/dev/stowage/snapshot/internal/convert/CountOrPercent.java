package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A number of pods, or a share of them. */
public record CountOrPercent(int number, boolean percent) {
    public static final CountOrPercent ZERO = new CountOrPercent(0, false);
    public static final CountOrPercent ONE = new CountOrPercent(1, false);

    private static final Pattern FORM = Pattern.compile("(\\d{1,9})(%?)");

    public static CountOrPercent percent(int share) {
        return new CountOrPercent(share, true);
    }

    /** Reads a number, a text or an {@link IntOrString}, if there is one. */
    public static Optional<CountOrPercent> of(String field, @Nullable Object given) {
        Object value = given instanceof IntOrString wrapped ? wrapped.getValue() : given;
        if (value == null) {
            return Optional.empty();
        }
        Matcher form = FORM.matcher(value.toString());
        if (!form.matches()) {
            throw new InputException("\"" + value + "\" is neither a count nor a percentage").inField(field);
        }
        return Optional.of(new CountOrPercent(
                Integer.parseInt(form.group(1)), !form.group(2).isEmpty()));
    }

    public int roundedUp(int pods) {
        return percent ? (int) Math.ceil((double) pods * number / 100) : number;
    }

    public int roundedDown(int pods) {
        return percent ? (int) Math.floor((double) pods * number / 100) : number;
    }
}
