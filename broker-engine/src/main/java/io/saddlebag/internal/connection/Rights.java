package io.saddlebag.internal.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.Address;
import io.saddlebag.config.AuthorizationEntry;
import io.saddlebag.config.SecuritySettings;
import io.saddlebag.config.User;
import io.saddlebag.internal.core.Destinations;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Who a connection is, and what it may do. Every protocol's checks end here. */
public final class Rights {
    /** The broker's own. */
    static final Rights ALL = new Rights(null, Set.of(), null);

    private final @Nullable String user;
    private final Set<String> groups;
    /** Null if nothing is checked. */
    private final @Nullable SecuritySettings rules;

    /** The three rights of an authorization entry. */
    enum Right {
        READ("consume from", AuthorizationEntry::read),
        WRITE("send to", AuthorizationEntry::write),
        ADMIN("create", AuthorizationEntry::admin);

        private final String verb;

        @SuppressWarnings("ImmutableEnumChecker") // Accessors, which have no state.
        private final Function<AuthorizationEntry, Set<String>> groups;

        Right(String verb, Function<AuthorizationEntry, Set<String>> groups) {
            this.verb = verb;
            this.groups = groups;
        }
    }

    private Rights(@Nullable String user, Set<String> groups, @Nullable SecuritySettings rules) {
        this.user = user;
        this.groups = groups;
        this.rules = rules;
    }

    /** Checks a login; {@code UNAUTHENTICATED} if it is wrong. */
    @CanIgnoreReturnValue
    public static Rights login(SecuritySettings security, @Nullable String user, @Nullable String password) {
        boolean ruled = !security.authorizationEntries().isEmpty()
                || security.tempDestinationAuthorizationEntry().isPresent();
        SecuritySettings rules = ruled ? security : null;
        if (security.users().isEmpty()) {
            // A name that nobody has checked is not taken as an identity.
            return new Rights(null, Set.of(security.anonymousGroup()), rules);
        }
        boolean anonymous = (user == null || user.isEmpty()) && (password == null || password.isEmpty());
        if (anonymous && security.anonymousAccessAllowed()) {
            return new Rights(security.anonymousUser(), Set.of(security.anonymousGroup()), rules);
        }
        for (User known : security.users()) {
            if (known.name().equals(user) && known.hasPassword(password)) {
                return new Rights(user, known.groups(), rules);
            }
        }
        throw new BrokerException(
                BrokerException.Reason.UNAUTHENTICATED,
                anonymous ? "This broker needs a user name and password" : "The user name or password is wrong");
    }

    @Nullable
    String user() {
        return user;
    }

    void checkRead(Address address, Destinations destinations) {
        if (rules != null) {
            check(Right.READ, address, destinations, rules);
        }
    }

    void checkWrite(Address address, Destinations destinations) {
        if (rules != null) {
            check(Right.WRITE, address, destinations, rules);
        }
    }

    void checkCreate(Address address) {
        if (rules != null) {
            require(Right.ADMIN, address, rules);
        }
    }

    /** Using a destination that does not exist makes it, which takes the admin right as well. */
    private void check(Right right, Address address, Destinations destinations, SecuritySettings security) {
        for (Address member : address.members()) {
            require(right, member, security);
            boolean makesNothing = member.isTemporary() || (member.isWildcard() && right == Right.READ);
            if (!makesNothing && destinations.find(member) == null) {
                require(Right.ADMIN, member, security);
            }
        }
    }

    private void require(Right right, Address address, SecuritySettings security) {
        List<AuthorizationEntry> entries = address.isTemporary()
                ? security.tempDestinationAuthorizationEntry().stream().toList()
                : security.authorizationEntries();
        for (AuthorizationEntry entry : entries) {
            Set<String> allowed = right.groups.apply(entry);
            if ((address.isTemporary() || entry.pattern().matches(address))
                    && (allowed.contains("*") || !Collections.disjoint(allowed, groups))) {
                return;
            }
        }
        if (!entries.isEmpty()) {
            throw new BrokerException(
                    BrokerException.Reason.FORBIDDEN,
                    (user == null ? "An anonymous client" : "The user " + user) + " may not " + right.verb + " "
                            + address);
        }
    }
}
