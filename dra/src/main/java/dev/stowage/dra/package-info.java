/** Dynamic Resource Allocation: finds devices for claims, and caches claims that the API server has yet to confirm. */
@NullMarked
package dev.stowage.dra;

import org.jspecify.annotations.NullMarked;
