/** The NodeDeclaredFeatures plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.nodedeclaredfeatures;

import org.jspecify.annotations.NullMarked;
