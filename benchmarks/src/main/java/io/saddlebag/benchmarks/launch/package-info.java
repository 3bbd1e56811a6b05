/** Starts child JVMs and what they need: classpaths, scratch directories and a database. */
@NullMarked
package io.saddlebag.benchmarks.launch;

import org.jspecify.annotations.NullMarked;
