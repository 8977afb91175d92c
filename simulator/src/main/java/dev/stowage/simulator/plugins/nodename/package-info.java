/** The NodeName plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.plugins.nodename;

import org.jspecify.annotations.NullMarked;
