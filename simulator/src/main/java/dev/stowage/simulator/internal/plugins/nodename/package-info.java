/** The NodeName plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.nodename;

import org.jspecify.annotations.NullMarked;
