package io.saddlebag.internal.host;

import static java.util.Objects.requireNonNull;

import io.saddlebag.admin.BrokerAdmin;
import io.saddlebag.internal.client.jms.EarlierCommits;
import io.saddlebag.internal.spi.AdminCall;
import io.saddlebag.internal.spi.OwnerAdmin;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A replica's admin API, which gives each call to whoever owns the store at that moment.
 *
 * @param local this replica's own implementation
 * @param path the calls that led to it from the {@code BrokerAdmin}
 * @param owner empty unless another replica is to answer
 */
record ReplicaAdmin(Object local, List<AdminCall> path, Supplier<Optional<OwnerAdmin>> owner)
        implements InvocationHandler {
    private static final Set<String> ALWAYS_LOCAL = Set.of("brokerName", "state", "listen", "toString", "hashCode");

    static BrokerAdmin of(BrokerAdmin local, Supplier<Optional<OwnerAdmin>> owner) {
        return new ReplicaAdmin(local, List.of(), owner).as(BrokerAdmin.class);
    }

    private <T> T as(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] arguments) {
        AdminCall call = new AdminCall(method, arguments == null ? List.of() : Arrays.asList(arguments));
        if (method.getName().equals("equals")) {
            return proxy == call.arguments().get(0);
        } else if (ALWAYS_LOCAL.contains(method.getName())) {
            return call.on(local);
        }
        List<AdminCall> calls = Stream.concat(path.stream(), Stream.of(call)).toList();
        if (call.givesTarget()) {
            return new ReplicaAdmin(requireNonNull(call.on(local)), calls, owner).as(method.getReturnType());
        }
        if (method.getName().equals("send")) {
            EarlierCommits.await(); // The owner's thread does not know of this one's.
        }
        Optional<OwnerAdmin> other = owner.get();
        return other.isPresent() ? other.get().call(calls) : call.on(local);
    }
}
