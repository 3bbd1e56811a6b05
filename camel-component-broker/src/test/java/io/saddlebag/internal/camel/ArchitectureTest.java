package io.saddlebag.internal.camel;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MODULE = new ClassFileImporter().importPath("target/classes");

    @Test
    void packagesDependOneWay() {
        slices().matching("io.saddlebag.(**)").should().beFreeOfCycles().check(MODULE);
    }

    @Test
    void theComponentDoesNotNeedTheSpringNamespace() {
        noClasses()
                .that()
                .resideInAnyPackage("io.saddlebag.camel..", "io.saddlebag.internal.camel..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.saddlebag.internal.spring..")
                .check(MODULE);
    }
}
