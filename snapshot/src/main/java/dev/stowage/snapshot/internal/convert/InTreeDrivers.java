package dev.stowage.snapshot.internal.convert;

import org.jspecify.annotations.Nullable;

/** The CSI drivers that have taken over from Kubernetes' built-in volume plugins, and whose attach limits those volumes count against. */
final class InTreeDrivers {
    static final String EBS = "ebs.csi.aws.com";
    static final String GCE_PD = "pd.csi.storage.gke.io";
    static final String AZURE_DISK = "disk.csi.azure.com";
    static final String CINDER = "cinder.csi.openstack.org";
    static final String PORTWORX = "pxd.portworx.com";

    private InTreeDrivers() {}

    /** An in-tree EBS volume may be written as {@code aws://zone/vol-1}, and its driver calls it {@code vol-1}. */
    static String ebsHandle(@Nullable String volumeId) {
        String id = Fields.text(volumeId);
        return id.substring(id.lastIndexOf('/') + 1);
    }

    /** The driver behind a class's provisioner, or an empty string for a class that provisions nothing. */
    static String ofProvisioner(String provisioner) {
        return switch (provisioner) {
            case "kubernetes.io/no-provisioner" -> "";
            case "kubernetes.io/aws-ebs" -> EBS;
            case "kubernetes.io/gce-pd" -> GCE_PD;
            case "kubernetes.io/azure-disk" -> AZURE_DISK;
            case "kubernetes.io/cinder" -> CINDER;
            case "kubernetes.io/portworx-volume" -> PORTWORX;
            default -> provisioner;
        };
    }
}
