package dev.stowage.snapshot.model;

import java.util.List;

/** A taint of a node or a device. */
public record Taint(String key, String value, String effect) {
    public static final String NO_SCHEDULE = "NoSchedule";
    public static final String NO_EXECUTE = "NoExecute";
    public static final String PREFER_NO_SCHEDULE = "PreferNoSchedule";

    /** The taint that stands for a cordoned node. */
    public static final Taint UNSCHEDULABLE = new Taint("node.kubernetes.io/unschedulable", "", NO_SCHEDULE);

    public boolean isToleratedBy(List<Toleration> tolerations) {
        for (Toleration toleration : tolerations) {
            if (toleration.tolerates(this)) {
                return true;
            }
        }
        return false;
    }

    /** Whether this taint keeps away whatever has only these tolerations. */
    public boolean repels(List<Toleration> tolerations) {
        return (effect.equals(NO_SCHEDULE) || effect.equals(NO_EXECUTE)) && !isToleratedBy(tolerations);
    }

    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }
}
