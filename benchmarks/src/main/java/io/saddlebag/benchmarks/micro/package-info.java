/** JMH benchmarks of the engine's hot paths. */
@NullMarked
package io.saddlebag.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
