/** The DynamicResources plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.plugins.dynamicresources;

import org.jspecify.annotations.NullMarked;
