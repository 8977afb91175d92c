package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Plays the claim controller for the ResourceClaimTemplates that a Timeline has changed. The input's are admission's work. */
final class ClaimTemplates {
    private final Cluster cluster;

    /** A template that was deleted is empty. */
    private final Map<ObjectKey, Optional<ClaimSpec>> changed = new HashMap<>();

    ClaimTemplates(Cluster cluster) {
        this.cluster = cluster;
    }

    void put(ObjectKey template, ClaimSpec spec) {
        changed.put(template, Optional.of(spec));
    }

    boolean delete(ObjectKey template) {
        Optional<ClaimSpec> before = changed.put(template, Optional.empty());
        return before == null ? isInInput(template) : before.isPresent();
    }

    /** A cluster shows its templates only by what admission makes of a pod that names one. */
    private boolean isInInput(ObjectKey template) {
        Pod probe = new PodBuilder()
                .withNewMetadata()
                .withNamespace(template.namespace())
                .withName("probe")
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withName("probe")
                .endContainer()
                .addNewResourceClaim()
                .withName("probe")
                .withResourceClaimTemplateName(template.name())
                .endResourceClaim()
                .endSpec()
                .build();
        return cluster.admit(probe).claims().get(0).owned() != null;
    }

    /** A new pod, with claims from the templates as they are now. */
    PodInfo forNew(PodInfo pod) {
        return resolve(pod, claim -> true);
    }

    /** A pod that exists, with the claims that it has lacked so far. Those that it has stay as they are. */
    PodInfo forExisting(PodInfo pod) {
        return resolve(pod, claim -> claim.claimName() == null);
    }

    private PodInfo resolve(PodInfo pod, Predicate<PodClaim> open) {
        return changed.isEmpty() || pod.claims().isEmpty()
                ? pod
                : pod.withClaims(pod.claims().stream()
                        .map(claim -> open.test(claim) ? made(pod.key(), claim) : claim)
                        .toList());
    }

    private PodClaim made(ObjectKey pod, PodClaim claim) {
        Optional<ClaimSpec> template = changed.get(new ObjectKey(pod.namespace(), Fields.text(claim.templateName())));
        if (template == null) {
            return claim;
        }
        String name = pod.name() + "-" + claim.name();
        return template.map(spec ->
                        new PodClaim(claim.name(), name, claim.templateName(), ClaimInfo.ownedBy(pod, name, spec)))
                .orElseGet(() -> new PodClaim(claim.name(), null, claim.templateName(), null));
    }
}
