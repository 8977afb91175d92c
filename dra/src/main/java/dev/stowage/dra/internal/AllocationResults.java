package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.Allocation;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DeviceConfig;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.Quantity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a search's picks down as one allocation for each claim. */
final class AllocationResults {
    private AllocationResults() {}

    static List<Allocation> of(NodeDevices node, List<ClaimInfo> claims, List<DeviceSearch.Pick> picks) {
        List<Allocation> allocations = new ArrayList<>(claims.size());
        int start = 0;
        for (int claim = 0; claim < claims.size(); claim++) {
            int end = start;
            List<Allocation.Result> results = new ArrayList<>();
            while (end < picks.size() && picks.get(end).option().claimIndex == claim) {
                results.add(result(picks.get(end++)));
            }
            List<DeviceSearch.Pick> own = picks.subList(start, end);
            allocations.add(new Allocation(results, config(claims.get(claim).spec(), own), nodes(node, own)));
            start = end;
        }
        return Collections.unmodifiableList(allocations);
    }

    private static Allocation.Result result(DeviceSearch.Pick pick) {
        DeviceState device = pick.device();
        SortedMap<String, Quantity> consumed = new TreeMap<>();
        for (Consumption.Part part : pick.option().share(device).parts()) {
            consumed.put(device.capacity.name(part.position()), part.amount());
        }
        Allocation.Access access = device.isShared() ? Allocation.Access.SHARED : Allocation.Access.EXCLUSIVE;
        return new Allocation.Result(
                pick.option().request.name(),
                device.pool,
                device.info.name(),
                pick.option().request.adminAccess() ? Allocation.Access.ADMIN : access,
                consumed,
                device.info.binding().conditions());
    }

    /** The classes' configuration, and after it the claim's own, less what is for subrequests that were not chosen. */
    private static List<DeviceConfig> config(ClaimSpec spec, List<DeviceSearch.Pick> picks) {
        Map<DeviceClassInfo, Set<String>> requestsByClass = new LinkedHashMap<>();
        for (DeviceSearch.Pick pick : picks) {
            if (!pick.option().deviceClass.config().isEmpty()) {
                requestsByClass
                        .computeIfAbsent(pick.option().deviceClass, key -> new LinkedHashSet<>())
                        .add(pick.option().request.name());
            }
        }
        List<DeviceConfig> config = new ArrayList<>();
        requestsByClass.forEach((deviceClass, requests) -> deviceClass
                .config()
                .forEach(own -> config.add(
                        new DeviceConfig(own.source(), List.copyOf(requests), own.driver(), own.parameters()))));
        for (DeviceConfig own : spec.config()) {
            if (own.requests().isEmpty() || own.requests().stream().anyMatch(name -> isChosen(name, picks))) {
                config.add(own);
            }
        }
        return config;
    }

    private static boolean isChosen(String request, List<DeviceSearch.Pick> picks) {
        return picks.stream()
                .map(pick -> pick.option().request.name())
                .anyMatch(name -> name.equals(request) || name.startsWith(request + "/"));
    }

    /** The nodes that can use all the devices. */
    private static @Nullable NodeSelector nodes(NodeDevices node, List<DeviceSearch.Pick> picks) {
        NodeSelector.Term all = null;
        for (DeviceSearch.Pick pick : picks) {
            if (pick.device().isLocal() || pick.device().info.binding().bindsToNode()) {
                return NodeSelector.ofName(node.nodeName());
            }
            NodeSelector selector = pick.device().reach.selector();
            if (selector != null) {
                if (selector.terms().size() != 1) {
                    throw SearchStopped.failed(pick.option() + ": the node selector of device " + pick.device()
                            + " has " + selector.terms().size() + " terms; it must have one");
                }
                all = all == null
                        ? selector.terms().get(0)
                        : both(all, selector.terms().get(0));
            }
        }
        return all == null ? null : new NodeSelector(List.of(all));
    }

    private static NodeSelector.Term both(NodeSelector.Term first, NodeSelector.Term second) {
        return new NodeSelector.Term(
                first.labels().and(second.labels()),
                Stream.concat(first.fields().stream(), second.fields().stream())
                        .distinct()
                        .toList());
    }
}
