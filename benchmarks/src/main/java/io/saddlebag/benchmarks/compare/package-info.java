/** Runs the workloads on Saddlebag and its peers in turn, and judges the figures. */
@NullMarked
package io.saddlebag.benchmarks.compare;

import org.jspecify.annotations.NullMarked;
