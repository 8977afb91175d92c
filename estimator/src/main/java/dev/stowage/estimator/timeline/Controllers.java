package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The workload controllers. They act on changes only: a workload of the input starts with the pods that the input has. */
final class Controllers {
    private final World world;
    private final SortedMap<ObjectId, Controller> controllers = new TreeMap<>();

    Controllers(World world, Pods pods, List<Workload> workloads) {
        this.world = world;
        for (Workload workload : workloads) {
            ObjectId id = ObjectId.of(workload).asController();
            controllers.putIfAbsent(id, new Controller(id, Optional.of(workload), pods));
        }
    }

    void apply(Workload manifest) {
        ObjectId id = ObjectId.of(manifest).asController();
        forgetLosses(id);
        named(id).apply(manifest);
    }

    boolean delete(ObjectId id) {
        forgetLosses(id);
        return named(id).delete();
    }

    /** Tells whether the namespace had a workload. */
    boolean deleteIn(String namespace) {
        return controllers.keySet().stream().filter(id -> id.key().namespace().equals(namespace)).toList().stream()
                        .filter(this::delete)
                        .count()
                > 0;
    }

    /** A controller that counts its pods afresh must not also replace those lost at the same instant. */
    void forgetLosses(ObjectId id) {
        Pods pods = world.pods();
        pods.departures()
                .removeIf(departure -> pods.ownership()
                        .controllerOf(departure.pod())
                        .filter(id::equals)
                        .isPresent());
    }

    /** Reacts to one pod that has left, and tells whether there was one. */
    boolean reactOnce() {
        Departure departure = world.pods().departures().poll();
        if (departure == null) {
            return false;
        }
        world.pods().ownership().controllerOf(departure.pod()).ifPresent(id -> react(id, departure));
        return true;
    }

    private void react(ObjectId id, Departure departure) {
        Controller controller = named(id);
        int before = controller.size();
        if (id.kind().equals("DaemonSet")) {
            world.daemons().replace(id, departure);
        } else {
            controller.replace(departure);
        }
        if (departure.cause() == Departure.Cause.EVICTED && controller.size() > before) {
            world.churn().note("the pods of " + id + " are evicted and replaced", before);
        }
    }

    /** A success counts at once, so that a Job sees all those of an instant before it starts a pod. */
    void countSuccess(PodInfo pod) {
        world.churn().progress();
        world.pods().ownership().controllerOf(pod).ifPresent(id -> named(id).countSuccess(pod));
    }

    private Controller named(ObjectId id) {
        return controllers.computeIfAbsent(id, unused -> new Controller(id, Optional.empty(), world.pods()));
    }
}
