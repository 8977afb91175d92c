package dev.stowage.snapshot.internal.read;

/**
 * Cuts one YAML document into fragments by its indentation alone: a block list under {@code items} is cut at each of
 * its dashes, and any other document stays whole.
 */
final class YamlSplitter {
    private static final boolean[] LINE = ByteScanner.stopsAt("&*");
    private static final String ITEMS = "items:";
    private static final String API_VERSION = "apiVersion:";

    private final ByteScanner in;
    private final DocumentReceiver document;
    private final Anchors anchors;

    /** The indentation of the document's own keys. */
    private final int margin;

    private boolean mayUseAnchors;
    private boolean hasApiVersion;

    YamlSplitter(ByteScanner in, DocumentReceiver document, Anchors anchors) {
        this.in = in;
        this.document = document;
        this.anchors = anchors;
        this.margin = in.pastBlanks(0);
    }

    void read() {
        do {
            boolean items = atKey(ITEMS) && isBlank(in.pastBlanks(margin + ITEMS.length()));
            hasApiVersion |= atKey(API_VERSION);
            skipLine();
            if (items) {
                skipBlankLines();
                if (!atDocumentEnd() && isDash(in.pastBlanks(0))) {
                    readList();
                    return;
                }
            }
        } while (!atDocumentEnd());
        document.whole(take());
    }

    private void readList() {
        document.fields(take());
        int column = in.pastBlanks(0);
        do {
            skipItem(column);
            if (atDocumentEnd() && !document.hasKind()) {
                // The last item is likely to be cut too, and its own error would mislead.
                throw in.here().refuse(Dispatcher.LIST_WITHOUT_KIND);
            }
            document.item(take());
        } while (!atDocumentEnd() && in.pastBlanks(0) == column && isDash(column));
        if (!atDocumentEnd() && in.pastBlanks(0) != margin) {
            throw in.here()
                    .refuse("not valid YAML: this line is indented neither as an item nor as a field of the list");
        }
        // A second apiVersion starts the next list, as when two dumps are joined with cat.
        while (!atDocumentEnd() && !(hasApiVersion && atKey(API_VERSION))) {
            hasApiVersion |= atKey(API_VERSION);
            skipLine();
        }
        document.fields(take());
        document.end(in.here());
    }

    private void skipItem(int column) {
        while (true) {
            skipLine();
            int indent = in.pastBlanks(0);
            int first = in.peek(indent);
            boolean continues = indent > column || first == '\n' || first == '#' || first == '}' || first == ']';
            if (first == ByteScanner.END) {
                in.skip(indent);
                return;
            } else if (!continues) {
                return;
            }
        }
    }

    private void skipBlankLines() {
        while (in.peek(0) != ByteScanner.END && isBlank(in.pastBlanks(0))) {
            skipLine();
        }
    }

    private void skipLine() {
        for (int next = in.nextOf(LINE); next != '\n' && next != ByteScanner.END; next = in.nextOf(LINE)) {
            // Shell commands and globs are common in a dump, and no one names an anchor so.
            boolean named = in.peek(0) > ' ' && (next == '&' ? "&" : "*/.").indexOf(in.peek(0)) < 0;
            mayUseAnchors |= named && startsValue();
        }
    }

    /** Whether a value may start at the byte just passed. A wrong yes only costs parallelism. */
    private boolean startsValue() {
        int before = in.behind(2);
        return before <= ' ' || "[{,:".indexOf(before) >= 0;
    }

    private boolean atDocumentEnd() {
        return in.peek(0) == ByteScanner.END || Documents.atSeparator(in) || Documents.atDumpMarker(in);
    }

    private boolean atKey(String key) {
        return in.has(margin, key) && in.pastBlanks(0) == margin && in.peek(margin + key.length()) <= ' ';
    }

    private boolean isBlank(int ahead) {
        return in.peek(ahead) == '\n' || in.peek(ahead) == '#' || in.peek(ahead) == ByteScanner.END;
    }

    private boolean isDash(int ahead) {
        return in.peek(ahead) == '-' && in.peek(ahead + 1) <= ' ';
    }

    private Fragment take() {
        Origin origin = in.start();
        byte[] bytes = in.take();
        if (!mayUseAnchors) {
            return new Fragment.Text(Fragment.Syntax.YAML, bytes, origin);
        }
        mayUseAnchors = false;
        long before = anchors.aliasedValues();
        Object tree = YamlTrees.parse(bytes, origin, anchors);
        // Written out, a value would take at least three bytes.
        return new Fragment.Parsed(tree, bytes.length + 3 * (int) (anchors.aliasedValues() - before), origin);
    }
}
