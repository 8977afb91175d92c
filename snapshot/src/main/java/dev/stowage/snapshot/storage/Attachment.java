package dev.stowage.snapshot.storage;

/** A VolumeAttachment, which takes one of the node's attach slots even after the volume's pod has gone. */
public record Attachment(String name, String nodeName, String driver, String volumeName) {}
