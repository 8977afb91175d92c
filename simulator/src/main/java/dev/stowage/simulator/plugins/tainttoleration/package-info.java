/** The TaintToleration plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.plugins.tainttoleration;

import org.jspecify.annotations.NullMarked;
