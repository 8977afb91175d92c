/** The NodeUnschedulable plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.plugins.nodeunschedulable;

import org.jspecify.annotations.NullMarked;
