/** The workload controllers: which pods a workload creates and deletes. Not part of the API. */
@NullMarked
package dev.stowage.snapshot.internal.workloads;

import org.jspecify.annotations.NullMarked;
