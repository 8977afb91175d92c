/** The PodTopologySpread plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.plugins.podtopologyspread;

import org.jspecify.annotations.NullMarked;
