package dev.stowage.dra.internal;

import dev.stowage.dra.internal.cel.CelSelectors;
import dev.stowage.snapshot.devices.DeviceProperties;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compiles each expression once, and runs it once for each model of device. Safe for several threads. */
final class SelectorCache {
    /** Most classes select by driver alone, and recognising that spares the second that loading CEL takes. */
    private static final Pattern BY_DRIVER = Pattern.compile("\\s*device\\.driver\\s*==\\s*(['\"])([\\w.-]*)\\1\\s*");

    private final Memo<String, Function<DeviceProperties, SelectorResult>> programs =
            new Memo<>(1 << 10, SelectorCache::compile);

    Function<DeviceProperties, SelectorResult> selector(String expression) {
        return programs.get(expression);
    }

    private static Function<DeviceProperties, SelectorResult> compile(String expression) {
        Matcher byDriver = BY_DRIVER.matcher(expression);
        if (byDriver.matches()) {
            String driver = byDriver.group(2);
            return device -> SelectorResult.of(device.driver().equals(driver));
        }
        return new Memo<>(1 << 16, CelSelectors.compile(expression))::get;
    }
}
