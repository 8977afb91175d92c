/** What a KubeSchedulerConfiguration sets. Start with {@link dev.stowage.simulator.config.SchedulerConfiguration}. */
@NullMarked
package dev.stowage.simulator.config;

import org.jspecify.annotations.NullMarked;
