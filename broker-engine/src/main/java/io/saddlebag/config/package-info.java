/** Immutable broker settings and their builders, in ActiveMQ's vocabulary. */
@NullMarked
package io.saddlebag.config;

import org.jspecify.annotations.NullMarked;
