/** The ImageLocality plugin. */
@NullMarked
package dev.stowage.simulator.plugins.imagelocality;

import org.jspecify.annotations.NullMarked;
