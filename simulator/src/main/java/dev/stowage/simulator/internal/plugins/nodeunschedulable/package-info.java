/** The NodeUnschedulable plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.nodeunschedulable;

import org.jspecify.annotations.NullMarked;
