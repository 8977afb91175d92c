/** The NodeAffinity plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.plugins.nodeaffinity;

import org.jspecify.annotations.NullMarked;
