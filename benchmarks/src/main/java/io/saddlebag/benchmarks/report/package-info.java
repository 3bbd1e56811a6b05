/** Keeps results and writes them into the manual. */
@NullMarked
package io.saddlebag.benchmarks.report;

import org.jspecify.annotations.NullMarked;
