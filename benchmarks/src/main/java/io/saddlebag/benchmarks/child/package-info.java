/** What every measured JVM uses. It needs only the JDK and the JMS API. */
@NullMarked
package io.saddlebag.benchmarks.child;

import org.jspecify.annotations.NullMarked;
