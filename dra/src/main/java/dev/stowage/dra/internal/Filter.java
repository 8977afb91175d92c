package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DeviceProperties;
import dev.stowage.snapshot.devices.DeviceRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The selectors of a class and then those of a request, which a device must all pass. */
final class Filter {
    private final ClaimInfo claim;
    private final DeviceRequest.Alternative request;
    private final DeviceClassInfo deviceClass;
    private final List<Function<DeviceProperties, Match>> selectors = new ArrayList<>();

    Filter(ClaimInfo claim, DeviceRequest.Alternative request, DeviceClassInfo deviceClass, SelectorCache cache) {
        this.claim = claim;
        this.request = request;
        this.deviceClass = deviceClass;
        deviceClass.selectors().forEach(expression -> selectors.add(cache.selector(expression)));
        request.selectors().forEach(expression -> selectors.add(cache.selector(expression)));
    }

    Match test(Unit unit) {
        int failing = firstNotPassed(unit);
        return failing == selectors.size() ? Match.YES : selectors.get(failing).apply(unit.device.properties());
    }

    boolean isOfClass(Unit unit) {
        return firstNotPassed(unit) >= deviceClass.selectors().size();
    }

    /** The text of the first selector that a device does not pass, on one line. */
    String obstacle(Unit unit) {
        int failing = firstNotPassed(unit);
        int ofClass = deviceClass.selectors().size();
        String text = failing < ofClass
                ? deviceClass.selectors().get(failing)
                : request.selectors().get(failing - ofClass);
        return text.strip().replaceAll("\\s*\\n\\s*", " ");
    }

    /** Reports the selector that has no answer for a device. */
    Stop problemWith(Unit unit) {
        Match match = test(unit);
        String message = "claim " + claim.key() + ", request " + request.name()
                + (isOfClass(unit) ? "" : ", class " + deviceClass.name())
                + ": " + match.problem() + ", in selector `" + obstacle(unit) + "`";
        return match.kind() == Match.Kind.ERROR ? Stop.failed(message) : Stop.undecided(message);
    }

    private int firstNotPassed(Unit unit) {
        int passed = 0;
        while (passed < selectors.size()
                && selectors.get(passed).apply(unit.device.properties()).kind() == Match.Kind.YES) {
            passed++;
        }
        return passed;
    }
}
