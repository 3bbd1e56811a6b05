/** Starts each broker in a child JVM. A class here is loaded only where its broker is on the classpath. */
@NullMarked
package io.saddlebag.benchmarks.broker;

import org.jspecify.annotations.NullMarked;
