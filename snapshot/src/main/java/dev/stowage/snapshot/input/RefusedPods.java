package dev.stowage.snapshot.input;

import dev.stowage.snapshot.model.PodInfo;
import java.util.List;

/** Pods that a ResourceQuota, a LimitRange or a missing PriorityClass keeps from being created. They ask for no node. */
public record RefusedPods(List<PodInfo> pods, String reason) {}
