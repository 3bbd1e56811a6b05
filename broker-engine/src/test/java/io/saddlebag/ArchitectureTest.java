package io.saddlebag;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** Lowest first. A package may use only those before it. */
    private static final List<String> LAYERS = List.of(
            "internal.settings.annotation",
            "config",
            "admin",
            "internal.settings",
            "internal.time",
            "internal.message",
            "internal.selector",
            "internal.client",
            "internal.spi",
            "internal.metrics",
            "internal.store",
            "internal.queue",
            "internal.view",
            "internal.commit",
            "internal.limits",
            "internal.destination",
            "internal.deadletter",
            "internal.redelivery",
            "internal.schedule",
            "internal.intake",
            "internal.transaction",
            "internal.resend",
            "internal.connection",
            "internal.admin",
            "internal.monitor",
            "internal.host",
            "internal.jms",
            "jms");

    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/io/saddlebag/support/"))
            .importPackages("io.saddlebag");

    private static int layerOf(JavaClass type) {
        if (type.getPackageName().equals("io.saddlebag")) {
            return LAYERS.size();
        }
        return IntStream.range(0, LAYERS.size())
                .filter(i -> (type.getPackageName() + ".").startsWith("io.saddlebag." + LAYERS.get(i) + "."))
                .findFirst()
                .orElseThrow(() -> new AssertionError(type.getPackageName() + " is in no layer"));
    }

    @Test
    void packagesDependOnlyDownwards() {
        assertThat(ENGINE.stream().flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
                .filteredOn(use -> use.getTargetClass()
                        .getBaseComponentType()
                        .getPackageName()
                        .startsWith("io.saddlebag"))
                .isNotEmpty()
                .filteredOn(use -> layerOf(use.getTargetClass().getBaseComponentType()) > layerOf(use.getOriginClass()))
                .isEmpty();
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.saddlebag.(**)").should().beFreeOfCycles().check(ENGINE);
    }

    @Test
    void onlyTheHostKnowsWhichStoresThereAre() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..internal.store..", "..internal.host..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..store.journal..", "..store.jdbc..", "..store.memory..")
                .check(ENGINE);
    }

    @Test
    void theEngineTellsTheTimeOnlyByItsOwnClock() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..internal.queue..",
                        "..internal.view..",
                        "..internal.commit..",
                        "..internal.limits..",
                        "..internal.destination..",
                        "..internal.deadletter..",
                        "..internal.redelivery..",
                        "..internal.intake..",
                        "..internal.resend..",
                        "..internal.connection..",
                        "..internal.schedule..",
                        "..internal.admin..",
                        "..internal.jms..")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(ENGINE);
    }

    @Test
    void noPublicSignatureNamesAnInternalType() {
        assertThat(ENGINE.stream()
                        .filter(type -> !type.getPackageName().contains(".internal"))
                        .map(JavaClass::reflect)
                        .filter(type -> Modifier.isPublic(type.getModifiers()))
                        .flatMap(ArchitectureTest::signatures))
                .isNotEmpty()
                .filteredOn(signature -> signature.contains("io.saddlebag.internal"))
                .isEmpty();
    }

    private static Stream<String> signatures(Class<?> type) {
        return Stream.of(
                        Stream.of(type.getGenericInterfaces()).map(parent -> type + " is a " + parent),
                        Stream.of(type.getConstructors()).map(Constructor::toGenericString),
                        Stream.of(type.getMethods()).map(Method::toGenericString),
                        Stream.of(type.getFields()).map(Field::toGenericString))
                .flatMap(Function.identity());
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(ENGINE.stream().map(JavaClass::getPackage).distinct())
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }
}
