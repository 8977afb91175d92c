package dev.stowage.snapshot.internal.read;

/** What the reader refuses so as to bound its time and memory. All are far above real use. */
final class ReadLimits {
    /** The text of one object. etcd stores none above 1.5 MiB. */
    static final int OBJECT_BYTES = 16 << 20;

    /** The scalars, lists and mappings of one object, with aliases expanded. */
    static final int OBJECT_VALUES = 500_000;

    /** The values that aliases may add to a file, on top of {@link #ALIASED_VALUES_PER_BYTE}. */
    static final int ALIASED_VALUES = 2_000_000;

    static final int ALIASED_VALUES_PER_BYTE = 10;

    static final int DEPTH = 200;

    /** What gzip may expand to, on top of {@link #GZIP_RATIO} times its own size. */
    static final long GZIP_BYTES = 128L << 20;

    static final int GZIP_RATIO = 400;

    static final String TOO_LARGE = "an object is larger than the limit of " + (OBJECT_BYTES >> 20) + " MiB";
    static final String TOO_MANY_VALUES = "an object has more than the limit of " + OBJECT_VALUES + " values";
    static final String TOO_DEEP = "values are nested deeper than the limit of " + DEPTH + " levels";

    private ReadLimits() {}
}
