package dev.stowage.dra;

import static dev.stowage.dra.Rig.wanting;
import static dev.stowage.testdata.devices.Devices.selector;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.devices.Devices;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorsTest {
    private static AllocationOutcome select(String expression) {
        return new Rig(Devices.local("node", 1, i -> """
                attributes: {model: {string: A100}, index: {int: 3}, healthy: {bool: true}, driver: {version: 1.2.3-rc.1+b7},
                  other.com/numa: {int: 1}}, capacity: {memory: {value: 40Gi}}"""))
                .allocate(wanting(selector(expression.replace("GPU", "device.attributes['gpu.example.com']"))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "device.driver == 'gpu.example.com'",
                "device.driver == 'gpu.example.com' && !device.allowMultipleAllocations",
                "GPU.healthy",
                "GPU.index < 3.5 && GPU['index'] == 3 && device.attributes['other.com'].numa == 1",
                "!has(device.attributes['none.com'].x) && device.capacity['none.com'].size() == 0",
                "!('none.com' in device.attributes) && 'other.com' in device.attributes",
                "device.attributes.exists_one(domain, domain == 'other.com')",
                "GPU.?profile.orValue('whole') == 'whole' && device.attributes['none.com'].?x.orValue(1) == 1",
                "cel.bind(g, GPU, g.model in ['A100', 'H100'] && g.model.lowerAscii().matches('^a1'))",
                "device.capacity['gpu.example.com'].memory == quantity('40960Mi')",
                "device.capacity['gpu.example.com'].memory.compareTo(quantity('40G')) == 1",
                "quantity('1').add(2).sub(quantity('500m')).asApproximateFloat() == 2.5 && sign(quantity('-2')) == -1",
                "isQuantity('1Gi') && !isQuantity('1GB') && quantity('1k').asInteger() == 1000 && !quantity('1m').isInteger()",
                "GPU.driver == semver('1.2.3-rc.1') && GPU.driver.isLessThan(semver('1.2.3')) && GPU.driver.minor() == 2",
                "semver('1.0.0-2').isLessThan(semver('1.0.0-11')) && semver('1.0.0-a').isGreaterThan(semver('1.0.0-11'))",
                "!isSemver('v1.2') && isSemver('v1.2', true) && semver('01.02', true) == semver('1.2.0') && !isSemver('1.0.0-01')",
                "[1, 2, 3].isSorted() && [3, 1].min() == 1 && ['a', 'b'].max() == 'b' && [1, GPU.index].sum() == 4",
                "[1, 2, 1].lastIndexOf(1) == 2 && [1].indexOf(2) == -1 && GPU.model.indexOf('1') == 1",
                "GPU.model.find('[0-9]+') == '100' && 'a1b2'.findAll('[0-9]') == ['1', '2'] && 'a1b2'.findAll('[0-9]', 1) == ['1']",
                "sets.contains([1, 2], [1]) && [5].all(i, v, v > i) && [2, 1].sort() == [1, 2] && 'a,b'.split(',').join('') == 'ab'",
                "GPU.missing == 1 || true",
            })
    void theDevicePasses(String expression) {
        assertThat(select(expression)).isInstanceOf(AllocationOutcome.Allocated.class);
        assertThat(select("!(" + expression + ")")).isInstanceOf(AllocationOutcome.Unavailable.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            device.driver ==                          | CEL compile error
            device.colour == 'red'                    | CEL compile error: undefined field 'colour'
            1 + 1                                     | must evaluate to bool, not int
            GPU.missing == 1                          | missing
            GPU.index                                 | the result is 3, not a bool
            GPU.model > 1                             | CEL runtime error
            quantity('1GB').isInteger()               | is not a quantity
            GPU.driver.isLessThan(semver('1.2'))      | is not a semantic version
            """)
    void aBadSelectorIsReportedWithItsClaim(String expression, String problem) {
        assertThat(select(expression))
                .isInstanceOfSatisfying(
                        AllocationOutcome.Failed.class,
                        failed -> assertThat(failed.message())
                                .startsWith("claim default/c0, request r: ")
                                .contains(problem));
    }

    @Test
    void theCostLimitEndsLongLoopsAndGrowingValues() {
        String loops = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(9) + "true" + ")".repeat(9) + " || true";
        String growth = "cel.bind(s, 'ab', " + "cel.bind(s, s + s + s + s, ".repeat(20) + "s != ''" + ")".repeat(21);
        for (String expression : List.of(loops, growth)) {
            assertThat(select(expression))
                    .isInstanceOfSatisfying(
                            AllocationOutcome.Failed.class,
                            failed -> assertThat(failed.message()).contains("cost limit"));
        }
    }

    @Test
    void aFunctionThatOnlyKubernetesHasLeavesTheAnswerOpen() {
        assertThat(select("isURL(GPU.model)")).isInstanceOf(AllocationOutcome.Undecided.class);
    }

    /** Runs in a class loader of its own. */
    public static final class Allocating implements Predicate<String> {
        @Override
        public boolean test(String requestFields) {
            return new Rig(Devices.local("node", 1, i -> "")).allocate(wanting(requestFields))
                    instanceof AllocationOutcome.Allocated;
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void aRunWithoutSelectorsNeverLoadsCel() throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        List<String> loaded = new ArrayList<>();
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
                    @Override
                    protected Class<?> findClass(String name) throws ClassNotFoundException {
                        loaded.add(name);
                        return super.findClass(name);
                    }
                }) {
            Thread.currentThread().setContextClassLoader(loader);
            Predicate<String> allocating = (Predicate<String>) loader.loadClass(Allocating.class.getName())
                    .getConstructor()
                    .newInstance();
            assertThat(allocating).accepts("", selector("device.driver == 'gpu.example.com'"));
            assertThat(loaded).noneMatch(name -> name.startsWith("dev.cel."));
            assertThat(allocating).accepts(selector("true"));
            assertThat(loaded).anyMatch(name -> name.startsWith("dev.cel."));
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
    }
}
