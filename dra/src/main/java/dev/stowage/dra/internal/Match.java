package dev.stowage.dra.internal;

/** What a selector says of a device. */
public record Match(Kind kind, String problem) {
    public static final Match YES = new Match(Kind.YES, "");
    public static final Match NO = new Match(Kind.NO, "");

    /** The answer, or why there is none. */
    public enum Kind {
        YES,
        NO,
        /** The expression does not compile or fails, as it would in Kubernetes. */
        ERROR,
        /** The expression calls a function that Kubernetes has and Stowage lacks. */
        UNSUPPORTED
    }

    public static Match of(boolean matches) {
        return matches ? YES : NO;
    }

    boolean isProblem() {
        return kind == Kind.ERROR || kind == Kind.UNSUPPORTED;
    }
}
