/** Makes clients from kubeconfigs, as kubectl does. */
@NullMarked
package dev.stowage.controller.internal.connection;

import org.jspecify.annotations.NullMarked;
