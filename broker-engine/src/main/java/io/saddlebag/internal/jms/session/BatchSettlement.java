package io.saddlebag.internal.jms.session;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Failure;
import io.saddlebag.internal.client.jms.JmsErrors;
import io.saddlebag.internal.jms.message.Receipt;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code CLIENT_ACKNOWLEDGE}: all that the session has delivered is settled together. */
class BatchSettlement extends Settlement implements Receipt {
    @GuardedBy("this")
    private List<Delivery> unsettled = new ArrayList<>();

    BatchSettlement(SessionCore session) {
        super(session);
    }

    @Override
    final synchronized Receipt track(Delivery delivery) {
        unsettled.add(delivery);
        return this;
    }

    @Override
    final synchronized void untrack(Delivery delivery) {
        unsettled.remove(delivery);
    }

    @Override
    public void acknowledge() throws JMSException {
        session.checkOpen();
        List<Delivery> deliveries = takeUnsettled();
        try {
            if (!deliveries.isEmpty()) {
                client.acknowledge(deliveries);
            }
        } catch (BrokerException e) {
            throw JmsErrors.translate(e);
        }
    }

    @Override
    void recover(@Nullable Delivery inListener) throws JMSException {
        client.retry(takeUnsettled(), Failure.UNKNOWN);
    }

    @Override
    List<Delivery> abandon() {
        return takeUnsettled();
    }

    @Override
    final synchronized boolean hasUnsettled() {
        return !unsettled.isEmpty();
    }

    final synchronized List<Delivery> takeUnsettled() {
        if (unsettled.isEmpty()) {
            return List.of();
        }
        List<Delivery> taken = unsettled;
        unsettled = new ArrayList<>(taken.size());
        return taken;
    }
}
