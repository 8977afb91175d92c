/** The TaintToleration plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.tainttoleration;

import org.jspecify.annotations.NullMarked;
