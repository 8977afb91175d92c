package dev.stowage.snapshot.model;

import java.util.Set;

/**
 * The controller of an object, which is in the same namespace.
 *
 * @param group the API group of a custom controller, such as {@code apps.kruise.io}; empty for Kubernetes' own
 */
public record Owner(String kind, String name, String group) {
    private static final Set<String> BUILT_IN_GROUPS = Set.of("apps", "batch", "extensions");

    /** One of Kubernetes' own controllers. */
    public Owner(String kind, String name) {
        this(kind, name, "");
    }

    /** The owner that a reference names. One without an {@code apiVersion} is taken for Kubernetes' own. */
    public static Owner of(String apiVersion, String kind, String name) {
        String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
        return new Owner(kind, name, BUILT_IN_GROUPS.contains(group) ? "" : group);
    }

    public boolean isBuiltIn() {
        return group.isEmpty();
    }
}
