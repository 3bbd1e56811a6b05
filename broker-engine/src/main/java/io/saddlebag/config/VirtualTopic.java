package io.saddlebag.config;

import java.util.Objects;

/** Topics whose messages are also copied to each existing queue named prefix + topic + postfix. */
public final class VirtualTopic {
    private final String name;
    private final String prefix;
    private final String postfix;
    private final boolean selectorAware;

    private VirtualTopic(Builder builder) {
        name = builder.name;
        prefix = builder.prefix;
        postfix = builder.postfix;
        selectorAware = builder.selectorAware;
    }

    public static Builder builder(String name) {
        return new Builder(name);
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    /** The name or pattern of the topics. */
    public String name() {
        return name;
    }

    /** The pattern before the topic's name in a queue's name. The default is {@code Consumer.*.}, with its dot. */
    public String prefix() {
        return prefix;
    }

    /** The pattern after the topic's name in a queue's name. The default is nothing. */
    public String postfix() {
        return postfix;
    }

    /** Whether a queue gets only what one of its consumers' selectors matches. The default is false. */
    public boolean selectorAware() {
        return selectorAware;
    }

    /** Builds {@link VirtualTopic}, which describes each setting. */
    public static final class Builder {
        private final String name;
        private String prefix = "Consumer.*.";
        private String postfix = "";
        private boolean selectorAware;

        private Builder(String name) {
            this.name = Check.notBlank("name", name);
        }

        private Builder(VirtualTopic from) {
            name = from.name;
            prefix = from.prefix;
            postfix = from.postfix;
            selectorAware = from.selectorAware;
        }

        public Builder prefix(String prefix) {
            this.prefix = Objects.requireNonNull(prefix, "prefix");
            return this;
        }

        public Builder postfix(String postfix) {
            this.postfix = Objects.requireNonNull(postfix, "postfix");
            return this;
        }

        public Builder selectorAware(boolean selectorAware) {
            this.selectorAware = selectorAware;
            return this;
        }

        public VirtualTopic build() {
            return new VirtualTopic(this);
        }
    }
}
