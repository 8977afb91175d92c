package dev.stowage.snapshot.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
    private static final Map<String, String> DUMP = new TreeMap<>(Map.of(
            "nodes.json",
            "{\"kind\": \"NodeList\", \"apiVersion\": \"v1\", \"items\": [{\"metadata\": {\"name\": \"n1\"}}]}",
            "shop/pods.yaml",
            "apiVersion: v1\nitems:\n- metadata: {name: web}\nkind: PodList\n",
            "shop/" + "long-".repeat(25) + "/logs.txt",
            node("ghost"),
            "shop/._pods.yaml",
            "\0\5\26\7",
            "shop/empty.yml",
            "# nothing was rendered\n",
            "README.md",
            "# not: [yaml"));

    @TempDir
    Path folder;

    @Test
    void aFolderGivesItsManifestsAndNothingElse() throws IOException {
        for (Map.Entry<String, String> file : DUMP.entrySet()) {
            write(file.getKey(), file.getValue().getBytes(UTF_8));
        }
        write(".github/workflow.yml", "on: push".getBytes(UTF_8));
        write("z.YAML.gz", Reading.gzip(node("n2").getBytes(UTF_8)));
        Files.createSymbolicLink(folder.resolve("shop/circle"), folder);

        Reading reading = Reading.of(folder);

        assertThat(reading.names()).containsExactly("Node n1", "Pod web", "Node n2");
        assertThat(reading.origins().get(1)).hasToString(folder.resolve("shop/pods.yaml") + ":3");
    }

    @Test
    void anArchiveIsReadLikeItsFolder() throws IOException {
        assertThat(Reading.of(tar(DUMP)).names()).containsExactly("Node n1", "Pod web");
        assertThat(Reading.of(write("dump.tar.gz", Reading.gzip(tar(DUMP))))
                        .origins()
                        .get(1))
                .hasToString(folder.resolve("dump.tar.gz") + "/shop/pods.yaml:3");
    }

    @Test
    void filesAndStandardInputAreReadTogether() throws IOException {
        InputStream in = new ByteArrayInputStream(node("piped").getBytes(UTF_8));

        assertThat(Reading.of(in, write("any.name", node("n1").getBytes(UTF_8)), Path.of("-"))
                        .names())
                .containsExactlyInAnyOrder("Node n1", "Node piped");
    }

    @Test
    @org.junit.jupiter.api.condition.EnabledOnOs(org.junit.jupiter.api.condition.OS.LINUX)
    void aNamedPipeIsReadWithoutSeeking() throws Exception {
        Path pipe = folder.resolve("pipe");
        Path source = write("source", Reading.gzip(node("n1").getBytes(UTF_8)));
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Process writer = new ProcessBuilder("cp", source.toString(), pipe.toString()).start();

        assertThat(Reading.of(pipe).names()).containsExactly("Node n1");
        assertThat(writer.waitFor()).isZero();
    }

    @Test
    void aMissingFileIsRefused() {
        Path missing = folder.resolve("cluster.yaml");

        assertThatThrownBy(() -> Reading.of(missing)).hasMessage(missing + ": there is no such file");
    }

    @Test
    void anEmptyFileOrFolderIsRefused() throws IOException {
        Path empty = write("empty.yaml", new byte[0]);

        assertThatThrownBy(() -> Reading.of(empty)).hasMessage(empty + ": is empty: it holds no Kubernetes object");
        assertThatThrownBy(() -> Reading.of(folder)).hasMessageStartingWith(folder + ": holds no .yaml");
        assertThat(Reading.refusal(tar(Map.of("logs.txt", "hello")))).startsWith("in: holds no .yaml");
    }

    @Test
    void theFirstBrokenFileOfAFolderIsTheOneNamed() throws IOException {
        for (String name : List.of("c.yaml", "a.yaml", "b.yaml")) {
            write(name, "metadata: {name: web}".getBytes(UTF_8));
        }

        assertThatThrownBy(() -> Reading.of(folder))
                .hasMessageStartingWith(folder.resolve("a.yaml") + ":1: web: kind: is missing");
    }

    @Test
    void aCutOffArchiveIsRefused() throws IOException {
        byte[] packed = Reading.gzip(node("n1").getBytes(UTF_8));
        byte[] archive = tar(Map.of("a.yaml", node("n1")));

        assertThat(Reading.refusal(Arrays.copyOf(packed, packed.length - 12))).startsWith("in: is cut off");
        assertThat(Reading.refusal(Arrays.copyOf(archive, 530))).containsIgnoringCase("truncated");
    }

    private static String node(String name) {
        return "apiVersion: v1\nkind: Node\nmetadata: {name: " + name + "}\n";
    }

    private Path write(String name, byte[] content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(file, content);
    }

    static byte[] tar(Map<String, String> files) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream archive = new TarArchiveOutputStream(bytes)) {
            archive.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (Map.Entry<String, String> file : files.entrySet()) {
                byte[] content = file.getValue().getBytes(UTF_8);
                TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
                entry.setSize(content.length);
                archive.putArchiveEntry(entry);
                archive.write(content);
                archive.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }
}
