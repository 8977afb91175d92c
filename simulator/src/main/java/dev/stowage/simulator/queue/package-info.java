/** Holds pending pods until a change to the cluster may help them. Start with {@link dev.stowage.simulator.queue.SchedulingQueue}. */
@NullMarked
package dev.stowage.simulator.queue;

import org.jspecify.annotations.NullMarked;
