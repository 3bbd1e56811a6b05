package io.saddlebag.internal.jms.session;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Failure;
import io.saddlebag.internal.client.jms.BrokerSession;
import io.saddlebag.internal.client.jms.JmsErrors;
import io.saddlebag.internal.jms.message.Receipt;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code INDIVIDUAL_ACKNOWLEDGE}: each message is settled by itself, in any order and from any thread. */
final class IndividualSettlement extends Settlement {
    /** The newest of the unsettled entries, which are linked so that any of them leaves in constant time. */
    private @Nullable Entry newest;

    IndividualSettlement(SessionCore session) {
        super(session);
    }

    @Override
    synchronized Receipt track(Delivery delivery) {
        Entry entry = new Entry(delivery);
        entry.older = newest;
        if (newest != null) {
            newest.newer = entry;
        }
        newest = entry;
        return entry;
    }

    @Override
    void listenerThrew(Delivery delivery, Receipt receipt, Throwable cause) {
        receipt.failed(cause, null);
    }

    @Override
    void recover(@Nullable Delivery inListener) {
        client.retry(abandon(), Failure.UNKNOWN);
    }

    @Override
    synchronized boolean hasUnsettled() {
        return newest != null;
    }

    /** Oldest first. */
    @Override
    synchronized List<Delivery> abandon() {
        List<Delivery> all = new ArrayList<>();
        while (newest != null) {
            all.add(newest.delivery);
            take(newest);
        }
        Collections.reverse(all);
        return all;
    }

    /** Returns whether it was still unsettled. */
    private synchronized boolean take(Entry entry) {
        if (entry.settled) {
            return false;
        }
        entry.settled = true;
        if (entry.older != null) {
            entry.older.newer = entry.newer;
        }
        if (entry.newer != null) {
            entry.newer.older = entry.older;
        } else {
            newest = entry.older;
        }
        entry.older = null;
        entry.newer = null;
        return true;
    }

    /** The settlement's monitor guards the links and the flag. */
    private final class Entry implements Receipt {
        private final Delivery delivery;
        private @Nullable Entry older;
        private @Nullable Entry newer;
        private boolean settled;

        Entry(Delivery delivery) {
            this.delivery = delivery;
        }

        @Override
        public void acknowledge() throws JMSException {
            session.checkOpen();
            try {
                if (take(this)) {
                    client.acknowledge(List.of(delivery));
                }
            } catch (BrokerException e) {
                throw JmsErrors.translate(e);
            }
        }

        @Override
        public void done() {
            if (take(this)) {
                delivery.acknowledge();
            }
        }

        @Override
        public void failed(Throwable cause, @Nullable String routeId) {
            if (take(this)) {
                client.retry(List.of(delivery), Failure.of(cause, routeId));
            }
        }

        @Override
        public void rejected(Throwable cause, @Nullable String routeId) {
            if (take(this)) {
                client.reject(delivery, Failure.of(cause, routeId));
            }
        }

        @Override
        public void moveTo(BrokerSession transacted) {
            if (take(this)) {
                ((JmsSession) transacted).adopt(delivery);
            }
        }

        @Override
        public void release(boolean seen) {
            if (take(this)) {
                client.release(List.of(delivery), seen);
            }
        }
    }
}
