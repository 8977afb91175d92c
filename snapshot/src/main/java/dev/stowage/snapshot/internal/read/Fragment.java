package dev.stowage.snapshot.internal.read;

/** A part of a file that is parsed on its own, on any thread: a document, or an item of a list. */
sealed interface Fragment {
    Origin origin();

    /** A measure of the memory that it takes, in bytes of text. */
    int size();

    /** The tree. Fields that the selection leaves out may be missing from it. */
    Object parse(Selection selection);

    /** The languages of text. */
    enum Syntax {
        JSON,
        YAML
    }

    /** Text that refers to nothing outside itself. An item of a YAML list keeps its dash, and so is a list of one. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    record Text(Syntax syntax, byte[] bytes, Origin origin) implements Fragment {
        @Override
        public int size() {
            return bytes.length;
        }

        @Override
        public Object parse(Selection selection) {
            return syntax == Syntax.JSON
                    ? JsonTrees.parse(bytes, origin, selection)
                    : BlockYaml.parse(bytes, origin, selection)
                            .orElseGet(() -> YamlTrees.parse(bytes, origin, new Anchors()));
        }
    }

    /** What had to be parsed in order, because it shares anchors with other fragments. */
    record Parsed(Object tree, int size, Origin origin) implements Fragment {
        @Override
        public Object parse(Selection selection) {
            return tree;
        }
    }
}
