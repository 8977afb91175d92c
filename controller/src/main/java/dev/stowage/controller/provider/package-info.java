/** Where nodes come from. Implement {@link dev.stowage.controller.provider.NodeProvider} for a cloud. */
@NullMarked
package dev.stowage.controller.provider;

import org.jspecify.annotations.NullMarked;
