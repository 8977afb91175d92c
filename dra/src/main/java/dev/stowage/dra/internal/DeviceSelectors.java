package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DeviceProperties;
import dev.stowage.snapshot.devices.DeviceRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The selectors of a class and then those of a request, which a device must all pass. */
final class DeviceSelectors {
    private final ClaimInfo claim;
    private final DeviceRequest.Alternative request;
    private final DeviceClassInfo deviceClass;
    private final List<Function<DeviceProperties, SelectorResult>> selectors = new ArrayList<>();

    DeviceSelectors(
            ClaimInfo claim, DeviceRequest.Alternative request, DeviceClassInfo deviceClass, SelectorCache cache) {
        this.claim = claim;
        this.request = request;
        this.deviceClass = deviceClass;
        deviceClass.selectors().forEach(expression -> selectors.add(cache.selector(expression)));
        request.selectors().forEach(expression -> selectors.add(cache.selector(expression)));
    }

    SelectorResult test(DeviceState device) {
        int failing = firstNotPassed(device);
        return failing == selectors.size()
                ? SelectorResult.YES
                : selectors.get(failing).apply(device.info.properties());
    }

    boolean isOfClass(DeviceState device) {
        return firstNotPassed(device) >= deviceClass.selectors().size();
    }

    /** The text of the first selector that a device does not pass, on one line. */
    String obstacle(DeviceState device) {
        int failing = firstNotPassed(device);
        int ofClass = deviceClass.selectors().size();
        String text = failing < ofClass
                ? deviceClass.selectors().get(failing)
                : request.selectors().get(failing - ofClass);
        return text.strip().replaceAll("\\s*\\n\\s*", " ");
    }

    /** Reports the selector that has no answer for a device. */
    SearchStopped problemWith(DeviceState device) {
        SelectorResult match = test(device);
        String message = "claim " + claim.key() + ", request " + request.name()
                + (isOfClass(device) ? "" : ", class " + deviceClass.name())
                + ": " + match.problem() + ", in selector `" + obstacle(device) + "`";
        return match.kind() == SelectorResult.Kind.ERROR
                ? SearchStopped.failed(message)
                : SearchStopped.undecided(message);
    }

    private int firstNotPassed(DeviceState device) {
        int passed = 0;
        while (passed < selectors.size()
                && selectors.get(passed).apply(device.info.properties()).kind() == SelectorResult.Kind.YES) {
            passed++;
        }
        return passed;
    }
}
