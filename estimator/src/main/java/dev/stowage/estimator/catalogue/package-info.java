/** Instance types and their prices. Start with {@link dev.stowage.estimator.catalogue.InstanceCatalogue}. */
@NullMarked
package dev.stowage.estimator.catalogue;

import org.jspecify.annotations.NullMarked;
