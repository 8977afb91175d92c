/** The NodeVolumeLimits plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.nodevolumelimits;

import org.jspecify.annotations.NullMarked;
