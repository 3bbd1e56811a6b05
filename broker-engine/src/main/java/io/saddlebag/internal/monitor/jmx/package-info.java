/** MBeans with ActiveMQ's object names, attributes and operations. Start at {@code JmxMonitor}. */
@NullMarked
package io.saddlebag.internal.monitor.jmx;

import org.jspecify.annotations.NullMarked;
