/** Runs the scheduler's plugins against a snapshot. Start with {@link dev.stowage.simulator.SchedulerPluginRunner}. */
@NullMarked
package dev.stowage.simulator;

import org.jspecify.annotations.NullMarked;
