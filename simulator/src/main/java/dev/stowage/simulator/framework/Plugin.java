package dev.stowage.simulator.framework;

/** A scheduler plugin. It must be safe for several threads: what concerns one pod belongs in what PreFilter returns. */
public interface Plugin {
    /** The name under which its verdicts are reported, such as {@code NodeAffinity}. */
    String name();
}
