package io.saddlebag.internal.camel.library;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.saddlebag.admin.BrokerAdmin;
import io.saddlebag.config.Address;
import io.saddlebag.internal.client.Rights;
import io.saddlebag.internal.spi.Host;
import io.saddlebag.internal.time.Timer;
import java.util.stream.Stream;

/** A route's work on an embedded broker. One thread at a time calls it, and it outlives restarts of both. */
interface BrokerTask {
    long NEVER = Long.MAX_VALUE;

    /** What a task may use while its route runs. */
    interface Context {
        Host host();

        String routeId();

        /** The rights of the component's login. The task must keep within them, since the admin API does not. */
        Rights rights();

        /** Changes are logged under the route's name. */
        BrokerAdmin admin();

        /** Sends the report through the route, and returns whether that worked. If not, it has been logged. */
        @CanIgnoreReturnValue
        boolean send(Report report);

        /** Only logs the report. Any thread may call it. */
        void log(Report report);

        /** Has {@link BrokerTask#run} called soon. Any thread may call it. */
        void wake();

        /** Whether the route or the broker is stopping, so that a long run should end. */
        boolean isOver();
    }

    /** Refuses a login that lacks the right to a queue given by name. What a wildcard matches is left out instead. */
    void checkRights(Rights rights);

    /** The queues that are given by name. */
    static Stream<Address> named(Address queues) {
        return queues.members().stream().filter(queue -> !queue.isWildcard());
    }

    /** The route has started or found another broker, or its replica has taken over. It may not be active yet. */
    default void begin(Context context) {}

    /** Does what is due, and returns when to be called next on the broker's steady clock. It may be called sooner. */
    long run(Context context, long now);

    /** Sets the alarm for the time that {@link #run} returned. */
    default Timer.Alarm setAlarm(Timer timer, long time, Runnable wake) {
        return timer.atSteady(time, wake);
    }

    /** Undoes {@link #begin}. */
    default void end(Context context) {}
}
