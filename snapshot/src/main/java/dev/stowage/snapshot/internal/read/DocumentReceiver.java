package dev.stowage.snapshot.internal.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Receives one document from a splitter, whole or as a list's items and the fields around them, and gives the workers
 * their tasks.
 *
 * <p>kubectl writes a list's kind after its items. Items that state their own kind need not wait for it; the first
 * item tells whether those of a long list do. Other items are held until the list ends.
 */
final class DocumentReceiver implements AutoCloseable {
    private static final int SHORT_LIST_BYTES = 256 << 10;

    private final Origin origin;
    private final ObjectType implied;
    private final Workers workers;
    private final Dispatcher dispatcher;
    private final Mapping fields;
    private final Spool held = new Spool();
    private @Nullable ObjectType itemType;
    private @Nullable Fragment firstItem;
    private long heldBytes;

    /** The implied type is that of objects for which neither they nor their list state one. */
    DocumentReceiver(Origin origin, ObjectType implied, Workers workers, Dispatcher dispatcher) {
        this.origin = origin;
        this.implied = implied;
        this.workers = workers;
        this.dispatcher = dispatcher;
        this.fields = new Mapping(origin.line());
    }

    /** The document is this one fragment. */
    void whole(Fragment fragment) {
        object(fragment, implied);
    }

    /** An object that is of the given type unless it states another. */
    void object(Fragment fragment, ObjectType fallback) {
        workers.submit(
                fragment.size(),
                () -> dispatcher.deliver(fragment.parse(UnusedFields.ofObject(fallback)), fallback, fragment.origin()));
    }

    /** An entry of a debugging snapshot's node list. */
    void nodeWithPods(Fragment entry) {
        Selection pods = UnusedFields.ofObject(DebuggingSnapshot.POD);
        workers.submit(
                entry.size(),
                () -> new DebuggingSnapshot(dispatcher)
                        .deliverNodes(
                                entry.parse((key, siblings) -> key.equals("Pods") ? pods : Selection.ALL),
                                entry.origin()));
    }

    /** Fields that stand before or after the items. */
    void fields(Fragment fragment) {
        Object tree = fragment.parse(Selection.ALL);
        if (tree instanceof Mapping mapping) {
            fields.addAll(mapping);
        } else if (!Plain.isNull(tree)) {
            throw fragment.origin().refuse("expected the fields of a list, such as kind; is the file cut off?");
        }

        ObjectType type = ObjectType.of(fields, ObjectType.UNKNOWN);
        if (hasKind() && (!type.apiVersion().isEmpty() || type.kind().equals("List"))) {
            release(type.items());
        }
    }

    boolean hasKind() {
        return !fields.text("kind").isEmpty();
    }

    void item(Fragment item) {
        if (itemType != null) {
            object(item, itemType);
            return;
        }
        if (firstItem == null) {
            firstItem = item;
        }
        held.add(item);
        boolean wasShort = heldBytes <= SHORT_LIST_BYTES;
        heldBytes += item.size();
        if (wasShort && heldBytes > SHORT_LIST_BYTES && statesItsType(firstItem.parse(Selection.ALL))) {
            release(ObjectType.UNKNOWN);
        }
    }

    /** All fields and items have come. */
    void end(Origin lastLine) {
        if (!hasKind() && !implied.kind().isEmpty()) {
            release(implied);
            return;
        }
        if (!hasKind() && !DebuggingSnapshot.matches(fields)) {
            throw lastLine.refuse(Dispatcher.LIST_WITHOUT_KIND);
        }
        release(ObjectType.of(fields, ObjectType.UNKNOWN).items());
        if (!hasKind() || fields.has("items")) {
            whole(new Fragment.Parsed(fields, 1, origin));
        }
    }

    @Override
    public void close() {
        held.close();
    }

    private void release(ObjectType type) {
        itemType = type;
        held.drain(item -> object(item, type));
    }

    private static boolean statesItsType(Object item) {
        Object object = item instanceof List<?> one && !one.isEmpty() ? one.get(0) : item;
        return object instanceof Mapping mapping && mapping.has("kind") && mapping.has("apiVersion");
    }
}
