package io.saddlebag.config;

import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The groups that have rights on the destinations that match a pattern. The group {@code *} is everyone. */
public final class AuthorizationEntry {
    private final Address pattern;
    private final Set<String> read;
    private final Set<String> write;
    private final Set<String> admin;

    private AuthorizationEntry(Builder builder) {
        pattern = builder.pattern;
        read = builder.read;
        write = builder.write;
        admin = builder.admin;
    }

    public static Builder builder(Address pattern) {
        return new Builder(pattern);
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    public Address pattern() {
        return pattern;
    }

    /** The groups that may consume and browse. */
    public Set<String> read() {
        return read;
    }

    /** The groups that may send. */
    public Set<String> write() {
        return write;
    }

    /** The groups that may create and remove the destination. */
    public Set<String> admin() {
        return admin;
    }

    /** An entry for all temporary queues and topics. */
    public static Builder temporaryDestinations() {
        return new Builder(Address.of(Address.Kind.TEMP_QUEUE, ">,temp-topic://>"));
    }

    /** Builds {@link AuthorizationEntry}, which describes each setting. */
    public static final class Builder {
        private final Address pattern;
        private Set<String> read = Set.of();
        private Set<String> write = Set.of();
        private Set<String> admin = Set.of();

        private Builder(Address pattern) {
            this.pattern = Objects.requireNonNull(pattern, "pattern");
        }

        private Builder(AuthorizationEntry from) {
            pattern = from.pattern;
            read = from.read;
            write = from.write;
            admin = from.admin;
        }

        public Builder read(String... groups) {
            read = Set.copyOf(List.of(groups));
            return this;
        }

        public Builder write(String... groups) {
            write = Set.copyOf(List.of(groups));
            return this;
        }

        public Builder admin(String... groups) {
            admin = Set.copyOf(List.of(groups));
            return this;
        }

        public AuthorizationEntry build() {
            return new AuthorizationEntry(this);
        }
    }
}
