package dev.stowage.snapshot.internal.read;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundlesTest {
    private static final String NODE = "apiVersion: v1\nkind: Node\nmetadata: {name: n1, uid: n1}\n";

    @TempDir
    Path folder;

    @Test
    void aSupportBundleGivesItsObjectsAndCountsItsReports() throws IOException {
        Map<String, String> bundle = Map.of(
                "b/version.yaml",
                "apiVersion: troubleshoot.sh/v1beta2\nkind: SupportBundle\nspec: {versionNumber: 0.1.0}\n",
                "b/analysis.json",
                json("[{'name': 'crash', 'involvedObject': {'apiVersion': 'v1', 'kind': 'Pod'}}]"),
                "b/cluster-resources/resources.json",
                json("[{'groupVersion': 'v1', 'resources': [{'name': 'pods', 'kind': 'Pod'}]}]"),
                "b/cluster-resources/ingress-errors.json",
                json("['the server could not find the requested resource']"),
                "b/cluster-resources/jobs/shop.json",
                "[]",
                "b/cluster-resources/nodes.json",
                json("{'kind': 'NodeList', 'apiVersion': 'v1', 'items': [{'metadata': {'name': 'n1'}}]}"));

        for (Reading reading : asFolderAndArchive(bundle)) {
            assertThat(reading.names()).containsExactly("Node n1");
            assertThat(reading.warnings())
                    .singleElement()
                    .asString()
                    .startsWith("passed over 4 files with no Kubernetes object: ")
                    .contains("b/analysis.json")
                    .endsWith(" and 1 more");
        }
    }

    @Test
    void objectsWithoutAKindAreKnownByTheirPlaceInTheBundle() throws IOException {
        Map<String, String> bundle = Map.of(
                "cluster-resources/nodes.json", json("[{'metadata': {'name': 'n1', 'uid': '1'}}]"),
                "cluster-resources/pods/a.json", json("{'metadata': {}, 'items': [{'metadata': {'name': 'web'}}]}"),
                "cluster-resources/pods/b.json", json("{'metadata': {}, 'items': null}"),
                "cluster-resources/events/a.json", json("[{'metadata': {'name': 'web.1', 'uid': '2'}}]"));

        for (Reading reading : asFolderAndArchive(bundle)) {
            assertThat(reading.names()).containsExactly("Node n1", "Pod web");
            assertThat(reading.report().skippedKinds()).isEqualTo(Map.of("events", 1));
        }
    }

    @Test
    void aMustGatherGivesItsObjects() throws IOException {
        Map<String, String> gathered = Map.of(
                "image/cluster-scoped-resources/core/nodes/n1.yaml",
                "---\n" + NODE,
                "image/namespaces/shop/core/pods.yaml",
                "---\napiVersion: v1\nitems:\n- metadata: {name: web}\nkind: PodList\n",
                "image/namespaces/shop/batch/jobs.yaml",
                "---\napiVersion: batch/v1\nitems: null\nkind: JobList\n",
                "image/etcd_info/endpoint_health.json",
                "Error: context deadline exceeded: [",
                "image/etcd_info/alarm_list.json",
                "",
                "image/monitoring/prometheus/rules.json",
                json("{'status': 'success', 'data': [" + "{'labels': {'kind': 'x'}},".repeat(30_000) + "0]}"),
                "event-filter.html",
                "<html>");

        for (Reading reading : asFolderAndArchive(gathered)) {
            assertThat(reading.names()).containsExactly("Node n1", "Pod web");
            assertThat(reading.warnings()).singleElement().asString().startsWith("passed over 3 files");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "apiVersion: v1\nspec: {}",
                "kind: Pod\nspec: [",
                "replicas: 3\n---\n" + NODE,
                NODE + "---\nspec: {unschedulable: true}",
                "{\"kind\": \"PodList\", \"items\": [{\"meta",
                "{\"spec\": {,}, \"apiVersion\": \"v1\"}"
            })
    void aBrokenObjectInAFolderIsRefusedAndNotPassedOver(String text) throws IOException {
        Files.writeString(folder.resolve("a.yaml"), NODE);
        Path broken = Files.writeString(folder.resolve("b.yaml"), text);

        assertThatThrownBy(() -> Reading.of(folder)).hasMessageStartingWith(broken + ":");
    }

    @Test
    void utf16WithoutItsMarkIsRefusedInAFolderToo() throws IOException {
        Files.writeString(folder.resolve("a.yaml"), NODE);
        Files.writeString(folder.resolve("b.yaml"), NODE, UTF_16LE);

        assertThatThrownBy(() -> Reading.of(folder)).hasMessageContaining("UTF-16 without a byte order mark");
    }

    private Reading[] asFolderAndArchive(Map<String, String> files) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
        return new Reading[] {Reading.of(folder), Reading.of(Reading.gzip(SourcesTest.tar(files)))};
    }

    private static String json(String withSingleQuotes) {
        return withSingleQuotes.replace('\'', '"');
    }
}
