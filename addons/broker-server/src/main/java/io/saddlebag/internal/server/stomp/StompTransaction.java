package io.saddlebag.internal.server.stomp;

import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.message.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What a client has done between BEGIN and COMMIT or ABORT. */
final class StompTransaction {
    private final Transaction transaction;
    private final List<PendingAck> settlements = new ArrayList<>();
    private CompletableFuture<?> sends = CompletableFuture.completedFuture(null);

    private record PendingAck(StompSubscription subscription, Map<Long, Delivery> deliveries, boolean consumed) {}

    StompTransaction(Transaction transaction) {
        this.transaction = transaction;
    }

    CompletableFuture<Void> send(ClientProducer producer, Envelope message) {
        CompletableFuture<Void> added = transaction.sendAsync(producer, message);
        sends = CompletableFuture.allOf(sends, added);
        return added;
    }

    void settle(StompSubscription subscription, Map<Long, Delivery> deliveries, boolean consumed) {
        settlements.add(new PendingAck(subscription, deliveries, consumed));
    }

    /** Completes once no send is held any more. */
    CompletableFuture<?> sends() {
        return sends;
    }

    CompletableFuture<Void> commit() {
        settlements.stream()
                .filter(PendingAck::consumed)
                .forEach(settlement -> settlement.deliveries().values().forEach(transaction::acknowledge));
        return transaction.commitAsync();
    }

    List<Delivery> refused() {
        return settlements.stream()
                .filter(settlement -> !settlement.consumed())
                .flatMap(settlement -> settlement.deliveries().values().stream())
                .toList();
    }

    /** Its messages stay with the client, which may settle them again. */
    void abort() {
        transaction.discard();
        undoSettlements();
    }

    void undoSettlements() {
        settlements.forEach(settlement -> settlement.subscription().putBack(settlement.deliveries()));
    }
}
