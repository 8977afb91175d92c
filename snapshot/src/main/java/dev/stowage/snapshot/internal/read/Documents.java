package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;
import java.util.regex.Pattern;

/** Walks one text from document to document, past separators, comments and the logs of {@code cluster-info dump}. */
final class Documents {
    private static final String LOG_START = "==== START logs for ";
    private static final String CLOSING_LINE = "Cluster info dumped to ";
    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
    private static final int MAX_MARKER_LENGTH = 1024;
    private static final Pattern TABLE_HEADING = Pattern.compile("(NAMESPACE|NAME)\\s+[A-Z][A-Z0-9 ()/%_.\\t-]*");

    private final ByteScanner in;
    private final Workers workers;
    private final Dispatcher dispatcher;
    private final Anchors anchors = new Anchors();

    Documents(ByteScanner in, Workers workers, Dispatcher dispatcher) {
        this.in = in;
        this.workers = workers;
        this.dispatcher = dispatcher;
    }

    /** Whether the text has anything like a Kubernetes object. It can still be read afterwards. */
    boolean resembleObjects() {
        return skipToDocument()
                && Bundles.resemblesObject(in.peekBytes(Bundles.SEARCHED_BYTES), JsonSplitter.matches(in));
    }

    /** Reads to the end and tells how many documents there were. */
    int read() {
        ObjectType implied = Bundles.typeImpliedBy(in.here().file());
        int count = 0;
        while (skipToDocument()) {
            if (count == 0) {
                checkFirstLine(in.peekLine(MAX_MARKER_LENGTH));
            }
            try (DocumentReceiver document = new DocumentReceiver(in.start(), implied, workers, dispatcher)) {
                if (JsonSplitter.matches(in)) {
                    new JsonSplitter(in, document).read();
                } else {
                    anchors.startDocument();
                    new YamlSplitter(in, document, anchors).read();
                }
            }
            count++;
        }
        return count;
    }

    private void checkFirstLine(String line) {
        if (line.chars().anyMatch(character -> character < '\t')) {
            throw new InputException("is binary data, or UTF-16 without a byte order mark; Stowage reads YAML and JSON,"
                            + " plain or in gzip or tar, so if it is text, save it as UTF-8")
                    .at(in.here().file());
        }
        if (TABLE_HEADING.matcher(line).matches()) {
            throw in.here().refuse("this is a table from kubectl get; run it again with -o yaml");
        }
    }

    /** Whether the line ahead is one that {@code cluster-info dump} prints around its lists. */
    static boolean atDumpMarker(ByteScanner in) {
        return in.has(0, LOG_START) || in.has(0, CLOSING_LINE);
    }

    /** Whether the line ahead is {@code ---} or {@code ...}, or follows a byte order mark: a new file's first. */
    static boolean atSeparator(ByteScanner in) {
        return in.has(0, BYTE_ORDER_MARK) || ((in.has(0, "---") || in.has(0, "...")) && in.peek(3) <= ' ');
    }

    private boolean skipToDocument() {
        while (true) {
            in.drop();
            int first = in.peek(in.pastBlanks(0));
            if (first == ByteScanner.END) {
                return false;
            } else if (first == '\n' || first == '#' || in.peek(0) == '%' || in.has(0, CLOSING_LINE)) {
                dropLine();
            } else if (atSeparator(in)) {
                in.skip(3);
            } else if (in.has(0, LOG_START)) {
                dropLog();
            } else {
                return true;
            }
        }
    }

    private void dropLine() {
        for (int next = in.next(); next != '\n' && next != '\r' && next != ByteScanner.END; next = in.next()) {
            in.drop();
        }
    }

    /** A log may hold anything and lack its last line feed, so only its own end marker ends it, in any column. */
    private void dropLog() {
        Origin start = in.here();
        String end = "==== END logs for " + in.peekLine(MAX_MARKER_LENGTH).substring(LOG_START.length());
        while (!in.has(0, end)) {
            if (in.next() == ByteScanner.END) {
                throw start.refuse("the file is cut off: the container log that starts here has no end");
            }
            in.drop();
        }
        dropLine();
    }
}
