package io.saddlebag.internal.admin;

import io.saddlebag.internal.connection.Connections;
import io.saddlebag.internal.core.Engine;
import io.saddlebag.internal.schedule.Scheduler;

/** The parts of an active broker, from one start to the next stop. */
public record Run(String id, Engine engine, Connections connections, Scheduler scheduler) {}
