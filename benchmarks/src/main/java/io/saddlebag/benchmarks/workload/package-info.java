/** The traffic of the comparison, which is the same for every broker. It runs in child JVMs. */
@NullMarked
package io.saddlebag.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
