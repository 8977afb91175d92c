package dev.stowage.dra.internal;

/** What a selector says of a device. */
public record SelectorResult(Kind kind, String problem) {
    public static final SelectorResult YES = new SelectorResult(Kind.YES, "");
    public static final SelectorResult NO = new SelectorResult(Kind.NO, "");

    /** The answer, or why there is none. */
    public enum Kind {
        YES,
        NO,
        /** The expression does not compile or fails, as it would in Kubernetes. */
        ERROR,
        /** The expression calls a function that Kubernetes has and Stowage lacks. */
        UNSUPPORTED
    }

    public static SelectorResult of(boolean matches) {
        return matches ? YES : NO;
    }

    boolean isProblem() {
        return kind == Kind.ERROR || kind == Kind.UNSUPPORTED;
    }
}
