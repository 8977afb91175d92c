/** The DynamicResources plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.dynamicresources;

import org.jspecify.annotations.NullMarked;
