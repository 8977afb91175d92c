/** The NodePorts plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.nodeports;

import org.jspecify.annotations.NullMarked;
