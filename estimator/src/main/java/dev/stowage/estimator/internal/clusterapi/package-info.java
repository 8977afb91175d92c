/** Cluster API's objects and OpenShift's, as the Cluster Autoscaler reads them. Both a dump's groups and the live provider start here. */
@NullMarked
package dev.stowage.estimator.internal.clusterapi;

import org.jspecify.annotations.NullMarked;
