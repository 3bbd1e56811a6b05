/** Long mixed traffic with kills. The broker's JVM tells what happens, and the launcher keeps the accounts. */
@NullMarked
package io.saddlebag.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
