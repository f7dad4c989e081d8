package dev.sluice;

import dev.sluice.access.Account;
import dev.sluice.access.Role;
import dev.sluice.access.Scope;
import dev.sluice.internal.text.Texts;
import dev.sluice.limit.Limits;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.tool.ToolProvider;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives each account its scope, from roles that name only connections and tools that exist. */
final class Scopes {
    private final Map<String, Role> roles = new LinkedHashMap<>();
    private final Limits limits;
    private final Scope local;

    Scopes(List<Role> roles, Limits limits, List<ToolProvider> providers, Surface surface) {
        Set<String> connections = connectionsOf(providers);
        for (Role role : roles) {
            if (this.roles.putIfAbsent(role.name(), role) != null) {
                throw new IllegalStateException("Two roles are named " + Texts.quote(role.name()) + ". Rename one");
            }
            checkKnown(role, "connection", role.grants().keySet(), connections);
            checkKnown(role, "tool", role.tools().orElse(List.of()), surface.names());
            providers.forEach(provider -> validate(provider, role));
        }
        this.limits = limits;
        this.local = Scope.local(List.copyOf(connections), limits);
    }

    /** @throws ToolException {@code forbidden} unless the account has one of the roles */
    Scope of(Account account) {
        if (roles.isEmpty() && account.equals(Account.local())) {
            return local;
        }
        Role role = roles.get(account.role());
        if (role == null) {
            throw new ToolException(
                    ErrorCode.FORBIDDEN,
                    "The account's role " + Texts.quote(account.role())
                            + " is not defined here. Ask the operator to define it.");
        }
        return Scope.of(account, role, limits);
    }

    /** Returns a scope for each role, with a stand-in account; or the local scope if there are no roles. */
    List<Scope> standIns() {
        if (roles.isEmpty()) {
            return List.of(local);
        }
        return roles.keySet().stream().map(role -> of(Account.of(role, role))).toList();
    }

    private static Set<String> connectionsOf(List<ToolProvider> providers) {
        Set<String> connections = new LinkedHashSet<>();
        for (ToolProvider provider : providers) {
            for (String name : provider.connections()) {
                if (!connections.add(name)) {
                    throw new IllegalStateException("Two connections are named " + Texts.quote(name) + ". Rename one");
                }
            }
        }
        return connections;
    }

    private static void checkKnown(Role role, String kind, Collection<String> named, Set<String> known) {
        for (String name : named) {
            if (!known.contains(name)) {
                throw new IllegalStateException("The role " + Texts.quote(role.name()) + " names the unknown " + kind
                        + " " + Texts.quote(name) + ". " + Texts.choices(name, known));
            }
        }
    }

    private static void validate(ToolProvider provider, Role role) {
        try {
            provider.validate(role);
        } catch (IllegalArgumentException e) {
            throw new IllegalStateException("In the role " + Texts.quote(role.name()) + ": " + e.getMessage(), e);
        }
    }
}
