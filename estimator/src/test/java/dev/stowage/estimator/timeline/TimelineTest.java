package dev.stowage.estimator.timeline;

import static dev.stowage.estimator.timeline.Story.deployment;
import static dev.stowage.estimator.timeline.Story.fates;
import static dev.stowage.estimator.timeline.Story.node;
import static dev.stowage.estimator.timeline.Story.pod;
import static dev.stowage.estimator.timeline.Story.runFor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.snapshot.model.InputException;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimelineTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {at: 1s, aply: []}                                  | spec.events[1].aply: unknown field; did you mean "apply"?
        {apply: []}                                         | spec.events[1].at: is required
        {at: soon}                                          | spec.events[1].at: "soon" is not a span of time
        {at: -5s}                                           | spec.events[1].at: "-5s" is not a span of time
        {at: 99999d}                                        | spec.events[1].at: "99999d" is beyond the limit of 3650d
        {at: 1s, apply: {kind: Pod}}                        | spec.events[1].apply: must be a list
        {at: 1s, apply: [web]}                              | spec.events[1].apply[0]: must be a mapping
        {at: 1s, apply: [{apiVersion: v1, kind: List}]}     | spec.events[1].apply[0].kind: a List is not read here
        {at: 1s, apply: [{apiVersion: v1, kind: Pod}]}      | spec.events[1].apply[0].metadata.name: is required
        {at: 1s, delete: [{kind: Pod}]}                     | spec.events[1].delete[0].name: is required
        {at: 1s, delete: [{kind: Pod, nmae: a}]}            | spec.events[1].delete[0].nmae: unknown field; did you mean "name"?
        {at: 1s, delete: [{kind: deployment, name: a}]}     | spec.events[1].delete[0].kind: "deployment" is not a kind that Stowage reads; did you mean "Deployment"?
        {at: 1s, delete: [{kind: Timeline, name: a}]}  | spec.events[1].delete[0].kind: a Timeline cannot delete a Timeline
        {at: 1s, apply: [{apiVersion: stowage.dev/v1, kind: Timeline, metadata: {name: a}}]} | spec.events[1].apply[0].kind: a Timeline cannot apply a Timeline
        {at: 1s, apply: [{apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: a}, spec: {maxsize: 1}}]} | spec.events[1].apply[0].spec.maxsize: unknown field; did you mean "maxSize"?
        """)
    void aBadEventIsRefusedWithItsPlaceBeforeAnythingRuns(String event, String message) {
        Story story = Story.of(node("n1", 4), pod("early", 1))
                .apply("0s", pod("a", 1))
                .event(event);
        assertThatThrownBy(story::play)
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("standard input:2: ")
                .hasMessageContaining(": " + message);
        assertThat(story.trace).isEmpty();
    }

    @Test
    void mistakesInsideAnAppliedObjectAreNamedByTheirField() {
        assertThatThrownBy(Story.of().apply("1h", deployment("web", 1, 1).replace("cpu: 1", "memory: 2GB"))::play)
                .hasMessageContaining(
                        "spec.events[0].apply[0].spec.template.spec.containers[0].resources.requests.memory");
        assertThatThrownBy(Story.of().apply("1h", deployment("web", 600_000, 1))::play)
                .hasMessageContaining("apply[0].spec.replicas: would make 600000 pods");
        assertThatThrownBy(Story.of().apply("1h", pod("a", 1, runFor("long"), ""))::play)
                .hasMessageContaining("apply[0].metadata.annotations[stowage.dev/run-time]");
        assertThatThrownBy(Story.of(pod("a", 1, runFor("long"), ""))::play)
                .hasMessageContaining("Pod default/a: metadata.annotations");
        assertThatThrownBy(Story.of(node("node-1", 4)).apply("1h", pod("a", 1, "", "nodeName: node1"))::play)
                .hasMessageContaining("spec.nodeName: there is no node \"node1\" by then; did you mean \"node-1\"?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Pod",
                "Node",
                "Deployment",
                "DaemonSet",
                "Job",
                "Namespace",
                "Service",
                "NodeGroup",
                "PodDisruptionBudget",
                "CSINode",
                "ResourceClaim",
                "ResourceClaimTemplate",
                "ResourceSlice",
                "DeviceClass",
                "PersistentVolume",
                "PersistentVolumeClaim",
                "StorageClass",
                "VolumeAttachment",
                "CSIDriver",
                "CSIStorageCapacity",
                "PriorityClass",
                "LimitRange",
                "RuntimeClass",
                "ResourceQuota",
                "DeviceTaintRule"
            })
    void deletingWhatIsNotThereIsAWarning(String kind) {
        assertThat(Story.of(node("n1", 4)).delete("1m", kind, "ghost").play().warnings())
                .singleElement()
                .asString()
                .contains("spec.events[0].delete[0]: there is no " + kind)
                .endsWith("ghost to delete at 1m");
    }

    @Test
    void eventsArePlayedByTimeAndDeletionsComeFirst() {
        Story story = Story.of(node("n1", 4))
                .event("{at: 2m, apply: [" + pod("a", 3) + "], delete: [{kind: Pod, name: a}]}")
                .apply("60", pod("a", 3));
        assertThat(fates(story.play())).containsExactly("a n1 1m", "a n1 2m");
    }

    @Test
    void kindsThatStowageDoesNotReadAreSkippedWithAWarning() {
        assertThat(Story.of()
                        .apply("1s", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")
                        .play()
                        .warnings())
                .singleElement()
                .asString()
                .contains("ConfigMap");
    }

    @Property(seed = "5", tries = 200)
    void aSpanReadsBackFromItsOwnText(
            @ForAll @net.jqwik.api.constraints.LongRange(min = 0, max = 315_360_000_000L) long millis) {
        assertThat(Durations.parse(Durations.format(Duration.ofMillis(millis)))).isEqualTo(Duration.ofMillis(millis));
    }

    @ParameterizedTest
    @CsvSource({"90,1m30s", "1.5h,1h30m", "250ms,0.25s", "0,0s", "36h,1d12h", "10s,10s"})
    void spansAreWrittenInTheirShortestForm(String given, String written) {
        assertThat(Durations.format(Durations.parse(given))).isEqualTo(written);
    }
}
