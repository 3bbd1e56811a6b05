/** Checks of Saddlebag alone at large sizes, and at rest. */
@NullMarked
package io.saddlebag.benchmarks.scale;

import org.jspecify.annotations.NullMarked;
