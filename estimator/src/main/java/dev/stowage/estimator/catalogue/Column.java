package dev.stowage.estimator.catalogue;

import dev.stowage.snapshot.model.InputException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a catalogue, and what their cells may hold. Every source of types is turned into rows of these. */
enum Column {
    NAME(Form.TEXT),
    VCPU(Form.COUNT),
    MEMORY_MIB(Form.COUNT),
    ON_DEMAND_USD(Form.PRICE),
    SPOT_USD(Form.PRICE),
    PROVIDER(Form.TEXT),
    REGION(Form.TEXT),
    ARCH(Form.ARCHITECTURE),
    BURSTABLE(Form.FLAG),
    GPU_COUNT(Form.COUNT),
    GPU_MANUFACTURER(Form.TEXT),
    GPU_NAME(Form.TEXT),
    GPU_MEMORY_MIB(Form.COUNT),
    ENIS(Form.COUNT),
    IPV4_PER_ENI(Form.COUNT),
    POD_ENI(Form.COUNT),
    EFA(Form.COUNT),
    EBS_ATTACHMENTS(Form.COUNT),
    EBS_ATTACHMENT_TYPE(Form.TEXT),
    FAMILY(Form.TEXT),
    SIZE(Form.TEXT),
    CATEGORY(Form.TEXT),
    GENERATION(Form.COUNT),
    CPU_MANUFACTURER(Form.TEXT),
    CLOCK_MHZ(Form.COUNT),
    HYPERVISOR(Form.TEXT),
    ENCRYPTION_IN_TRANSIT(Form.FLAG),
    LOCAL_NVME_GB(Form.COUNT),
    NETWORK_MBPS(Form.COUNT),
    EBS_MBPS(Form.COUNT),
    ACCELERATOR_COUNT(Form.COUNT),
    ACCELERATOR_MANUFACTURER(Form.TEXT),
    ACCELERATOR_NAME(Form.TEXT);

    private enum Form {
        TEXT,
        COUNT,
        PRICE,
        FLAG,
        ARCHITECTURE
    }

    static final List<Column> REQUIRED = List.of(NAME, VCPU, MEMORY_MIB);

    private static final Map<String, Column> BY_HEADING =
            Stream.of(values()).collect(Collectors.toMap(Column::toString, column -> column));

    /** A count is never a fraction, so a separator before three digits groups thousands. */
    private static final Pattern COUNT = Pattern.compile("([1-9]\\d{0,2}(?:[,.'’\\h]\\d{3}){1,2}|\\d{1,9})(?:[.,]0+)?");
    /** No machine costs a thousand dollars an hour, so a separator is the decimal one. */
    private static final Pattern PRICE = Pattern.compile(
            "(?:\\$|US\\$|USD)?\\h*((?:\\d{1,9}(?:[.,]\\d{0,20})?|[.,]\\d{1,20})(?:[eE][+-]?\\d{1,2})?)\\h*(?:\\$|USD)?");

    private final Form form;

    Column(Form form) {
        this.form = form;
    }

    static @Nullable Column named(String heading) {
        return BY_HEADING.get(heading);
    }

    boolean isPrice() {
        return form == Form.PRICE;
    }

    /**
     * A cell of this column in its plain spelling.
     *
     * @throws InputException naming the column
     */
    String plain(String given) {
        String cell = given.strip();
        try {
            return cell.isEmpty()
                    ? cell
                    : switch (form) {
                        case TEXT -> cell;
                        case COUNT -> isPlainCount(cell) ? cell : count(cell);
                        case PRICE -> price(cell).toPlainString();
                        case FLAG -> flag(cell);
                        case ARCHITECTURE -> architecture(cell);
                    };
        } catch (InputException problem) {
            throw problem.inField(toString());
        }
    }

    private static boolean isPlainCount(String cell) {
        boolean plain = cell.length() <= 9 && cell.charAt(0) != '0';
        for (int i = 0; plain && i < cell.length(); i++) {
            plain = cell.charAt(i) >= '0' && cell.charAt(i) <= '9';
        }
        return plain;
    }

    private String count(String cell) {
        if (this == GPU_COUNT && cell.matches("0[.,]\\d+")) {
            // A part of a card is not offered to pods as a GPU.
            return "0";
        }
        Matcher number = COUNT.matcher(cell);
        if (!number.matches() || (this == VCPU && number.group(1).length() > 3)) {
            throw new InputException('"' + cell + "\" is not a whole number of zero or more");
        }
        return Integer.toString(Integer.parseInt(number.group(1).replaceAll("\\D", "")));
    }

    static BigDecimal price(String cell) {
        Matcher number = PRICE.matcher(cell);
        if (!number.matches()) {
            throw new InputException('"' + cell + "\" is not a price in US dollars, such as 0.096");
        }
        return new BigDecimal(number.group(1).replace(',', '.')).stripTrailingZeros();
    }

    private static String flag(String cell) {
        return switch (cell.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "1" -> "true";
            case "false", "no", "0" -> "false";
            default -> throw new InputException('"' + cell + "\" is not true or false");
        };
    }

    private static String architecture(String cell) {
        return switch (cell.toLowerCase(Locale.ROOT)) {
            case "amd64", "x86_64", "x64" -> "amd64";
            case "arm64", "aarch64" -> "arm64";
            case "s390x", "ppc64le" -> cell.toLowerCase(Locale.ROOT);
            default -> throw new InputException('"' + cell + "\" is not amd64 or arm64");
        };
    }

    /** The heading, such as {@code memory_mib}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
