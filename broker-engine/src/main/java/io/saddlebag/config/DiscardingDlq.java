package io.saddlebag.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Drops dead letters by their source, before any dead letter strategy sees them. With nothing set it drops all; with
 * only {@code dropOnly} set it drops only what that names.
 */
public final class DiscardingDlq {
    private final @Nullable Boolean dropAll;
    private final @Nullable Boolean dropTemporaryQueues;
    private final @Nullable Boolean dropTemporaryTopics;
    private final List<Pattern> dropOnly;
    private final int reportInterval;

    private DiscardingDlq(Builder builder) {
        dropAll = builder.dropAll;
        dropTemporaryQueues = builder.dropTemporaryQueues;
        dropTemporaryTopics = builder.dropTemporaryTopics;
        dropOnly = List.copyOf(builder.dropOnly);
        reportInterval = builder.reportInterval;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    /** The number of drops between log lines; zero logs none. The default is 1000. */
    public int reportInterval() {
        return reportInterval;
    }

    /** Whether everything is dropped. The default is true, unless {@code dropOnly} is set. */
    public boolean dropAll() {
        return dropAll != null ? dropAll : dropOnly.isEmpty();
    }

    /** Whether what comes from temporary queues is dropped. The default is true, unless {@code dropOnly} is set alone. */
    public boolean dropTemporaryQueues() {
        return dropTemporaryQueues != null ? dropTemporaryQueues : dropsTemporariesByDefault();
    }

    /** As {@link #dropTemporaryQueues()}, for temporary topics. */
    public boolean dropTemporaryTopics() {
        return dropTemporaryTopics != null ? dropTemporaryTopics : dropsTemporariesByDefault();
    }

    /** Regular expressions for the whole names of the sources to drop. */
    public List<String> dropOnly() {
        return dropOnly.stream().map(Pattern::pattern).toList();
    }

    /** Whether dead letters from this source are dropped. */
    public boolean drops(Address source) {
        if (dropAll() || (source.isTemporary() && (source.isQueue() ? dropTemporaryQueues() : dropTemporaryTopics()))) {
            return true;
        }
        return dropOnly.stream()
                .anyMatch(pattern -> pattern.matcher(source.name()).matches());
    }

    private boolean dropsTemporariesByDefault() {
        return dropAll != null || dropOnly.isEmpty();
    }

    /** Builds {@link DiscardingDlq}, which describes each setting. */
    public static final class Builder {
        private @Nullable Boolean dropAll;
        private @Nullable Boolean dropTemporaryQueues;
        private @Nullable Boolean dropTemporaryTopics;
        private final List<Pattern> dropOnly = new ArrayList<>();
        private int reportInterval = 1000;

        private Builder() {}

        private Builder(DiscardingDlq from) {
            dropAll = from.dropAll;
            dropTemporaryQueues = from.dropTemporaryQueues;
            dropTemporaryTopics = from.dropTemporaryTopics;
            dropOnly.addAll(from.dropOnly);
            reportInterval = from.reportInterval;
        }

        public Builder dropAll(boolean dropAll) {
            this.dropAll = dropAll;
            return this;
        }

        public Builder dropTemporaryQueues(boolean dropTemporaryQueues) {
            this.dropTemporaryQueues = dropTemporaryQueues;
            return this;
        }

        public Builder dropTemporaryTopics(boolean dropTemporaryTopics) {
            this.dropTemporaryTopics = dropTemporaryTopics;
            return this;
        }

        public Builder reportInterval(int reportInterval) {
            this.reportInterval = Check.atLeast("reportInterval", reportInterval, 0);
            return this;
        }

        /** Sets the sources to drop, as regular expressions (not wildcards) separated by spaces. */
        public Builder dropOnly(String expressions) {
            List<Pattern> patterns = new ArrayList<>();
            for (String expression :
                    Check.notBlank("dropOnly", expressions).strip().split("\\s+", -1)) {
                try {
                    patterns.add(Pattern.compile(expression));
                } catch (PatternSyntaxException e) {
                    throw Check.refused("dropOnly", expression, "a regular expression: " + e.getDescription());
                }
            }
            dropOnly.clear();
            dropOnly.addAll(patterns);
            return this;
        }

        public DiscardingDlq build() {
            return new DiscardingDlq(this);
        }
    }
}
