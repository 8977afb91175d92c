/** The NodeDeclaredFeatures plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.plugins.nodedeclaredfeatures;

import org.jspecify.annotations.NullMarked;
