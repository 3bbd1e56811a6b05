/** The launcher. Its commands measure in child JVMs and never in their own. */
@NullMarked
package io.saddlebag.benchmarks;

import org.jspecify.annotations.NullMarked;
