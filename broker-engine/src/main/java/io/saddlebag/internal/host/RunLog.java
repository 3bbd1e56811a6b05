package io.saddlebag.internal.host;

import io.saddlebag.config.BrokerSettings;
import io.saddlebag.internal.admin.ActiveBroker;
import io.saddlebag.internal.commit.Inbox;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The line that a broker logs when it becomes active, and the one when it stops. */
final class RunLog {
    private static final Logger LOG = LoggerFactory.getLogger("io.saddlebag.broker");

    private RunLog() {}

    /** What the store gave back. Ask before jobs can fire and clients can connect. */
    static String recovered(ActiveBroker broker) {
        if (!LOG.isInfoEnabled()) {
            return ""; // Counting visits every queue.
        }
        long messages = 0;
        int queues = 0;
        int subscriptions = 0;
        int paused = 0;
        for (Inbox inbox : broker.destinations().inboxes()) {
            messages += inbox.queue().size();
            queues += inbox.subscription() == null ? 1 : 0;
            subscriptions += inbox.subscription() == null ? 0 : 1;
            paused += inbox.queue().isPaused() ? 1 : 0;
        }
        return count(messages, "message") + " in " + count(queues, "queue") + " and "
                + count(subscriptions, "durable subscription") + (paused > 0 ? " (" + paused + " paused)" : "")
                + ", and " + count(broker.scheduler().count(), "schedule");
    }

    /** Not the monitors' wording, whose formatter is slow to load. */
    private static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    static void started(BrokerSettings settings, String recovered) {
        for (String setting : ReducedSettings.of(settings)) {
            LOG.warn("The broker {}: {}", settings.name(), setting);
        }
        String line = "The broker " + settings.name() + " has started on " + Stores.describe(settings);
        if (settings.persistent()) {
            LOG.info("{}; it recovered {}", line, recovered);
            return;
        }
        Optional<String> unused = LastStore.leftBehind(settings);
        if (unused.isPresent()) {
            LOG.warn("{}; {}, which it leaves untouched and does not deliver", line, unused.get());
        } else {
            LOG.info("{}; its messages end with it", line);
        }
    }

    static void stopped(BrokerSettings settings) {
        LOG.info("The broker {} has stopped", settings.name());
    }
}
