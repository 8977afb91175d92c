/** The scheduler itself: {@link dev.stowage.simulator.loop.SchedulerLoop} with its queue, or {@link dev.stowage.simulator.loop.PodScheduler} for one pod at a time. */
@NullMarked
package dev.stowage.simulator.loop;

import org.jspecify.annotations.NullMarked;
