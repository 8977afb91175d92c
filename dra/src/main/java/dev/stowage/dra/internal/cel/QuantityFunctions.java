package dev.stowage.dra.internal.cel;

import static dev.stowage.dra.internal.cel.CelLibrary.BOOL;
import static dev.stowage.dra.internal.cel.CelLibrary.DOUBLE;
import static dev.stowage.dra.internal.cel.CelLibrary.INT;
import static dev.stowage.dra.internal.cel.CelLibrary.STRING;

import dev.cel.common.types.CelType;
import dev.cel.common.types.OpaqueType;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Quantity;

/** Kubernetes' quantity library. */
final class QuantityFunctions {
    static final CelType TYPE = OpaqueType.create("kubernetes.Quantity");
    private static final CelLibrary.Type<Quantity> QUANTITY = new CelLibrary.Type<>(TYPE, Quantity.class);

    private QuantityFunctions() {}

    static void addTo(CelLibrary library) {
        library.function("quantity", STRING, QUANTITY, Quantity::parse);
        library.function("isQuantity", STRING, BOOL, QuantityFunctions::isQuantity);
        library.function("sign", QUANTITY, INT, QuantityFunctions::sign);
        library.method("sign", QUANTITY, INT, QuantityFunctions::sign);
        library.comparisons(QUANTITY);
        library.method("add", QUANTITY, QUANTITY, QUANTITY, Quantity::plus);
        library.method("add", QUANTITY, INT, QUANTITY, (quantity, devices) -> quantity.plus(Quantity.of(devices)));
        library.method("sub", QUANTITY, QUANTITY, QUANTITY, Quantity::minus);
        library.method("sub", QUANTITY, INT, QUANTITY, (quantity, devices) -> quantity.minus(Quantity.of(devices)));
        library.method("isInteger", QUANTITY, BOOL, quantity -> quantity.nanos() == 0);
        library.method("asInteger", QUANTITY, INT, QuantityFunctions::asInteger);
        library.method(
                "asApproximateFloat",
                QUANTITY,
                DOUBLE,
                quantity -> quantity.toBigDecimal().doubleValue());
    }

    private static long sign(Quantity quantity) {
        return Integer.signum(quantity.signum());
    }

    private static boolean isQuantity(String text) {
        try {
            Quantity.parse(text);
            return true;
        } catch (InputException malformed) {
            return false;
        }
    }

    private static long asInteger(Quantity quantity) {
        if (quantity.nanos() != 0) {
            throw new IllegalArgumentException("cannot convert " + quantity + " to an integer");
        }
        return quantity.units();
    }
}
