/** The VolumeRestrictions plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.volumerestrictions;

import org.jspecify.annotations.NullMarked;
