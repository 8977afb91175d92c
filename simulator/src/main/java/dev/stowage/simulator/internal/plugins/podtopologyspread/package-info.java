/** The PodTopologySpread plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.podtopologyspread;

import org.jspecify.annotations.NullMarked;
