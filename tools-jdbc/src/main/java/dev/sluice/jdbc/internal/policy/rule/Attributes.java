package dev.sluice.jdbc.internal.policy.rule;

import dev.sluice.access.Account;
import dev.sluice.internal.text.Texts;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values that {@code :name} stands for in one account's rules. */
public final class Attributes {
    private static final Pattern REFERENCE = Pattern.compile(":([\\p{L}_][\\p{L}\\p{N}_]*)");

    private final @Nullable Account account;
    private final boolean unbound;

    /** An attribute that stays in the SQL as {@code :name}. */
    public record Unbound(String name) {}

    private Attributes(@Nullable Account account, boolean unbound) {
        this.account = account;
        this.unbound = unbound;
    }

    public static Attributes of(Account account) {
        return new Attributes(account, false);
    }

    /** Returns attributes that are all null, with which a rule can be tried when no account is at hand. */
    public static Attributes nulls() {
        return new Attributes(null, false);
    }

    /** Returns attributes that are all {@link Unbound}, for SQL that serves every account of a role. */
    public static Attributes parameters() {
        return new Attributes(null, true);
    }

    /** Returns the attribute that a setting's value stands for, if the value is just {@code :name}. */
    public static Optional<String> referredToBy(String setting) {
        Matcher reference = REFERENCE.matcher(setting);
        return reference.matches() ? Optional.of(reference.group(1)) : Optional.empty();
    }

    /**
     * Returns a string, a number, a boolean or a list of those; or nothing, if these are the {@link #nulls()}.
     *
     * @throws ToolException {@code policy_error} if the account has no such attribute
     */
    public Optional<Object> value(String name) {
        if (account == null) {
            return unbound ? Optional.of(new Unbound(name)) : Optional.empty();
        }
        Object value = account.attributes().get(name);
        if (value == null) {
            throw RuleFault.closing("the account " + Texts.quote(account.name()) + " has no attribute "
                    + Texts.quote(name) + ", which a rule of its role needs");
        }
        return Optional.of(value);
    }

    /**
     * Returns an attribute as SQL, given how an engine spells one value. Against a null, neither {@code IN} nor {@code NOT
     * IN} holds, so an empty list matches nothing either way.
     */
    public String sql(String name, Function<Object, String> literal) {
        Object value = value(name).orElse(List.of());
        if (value instanceof Unbound) {
            return ":" + name;
        }
        List<?> values = value instanceof List<?> list ? list : List.of(value);
        return values.isEmpty() ? "NULL" : values.stream().map(literal).collect(Collectors.joining(", "));
    }

    /** Returns what is equal for two accounts only if all of their attributes are. */
    public Object cacheKey() {
        return account == null ? unbound : account.attributes();
    }

    /** Returns a setting's value: the attribute's if it refers to one, and otherwise the text as it is. */
    public String text(String setting) {
        Object value =
                referredToBy(setting).map(name -> value(name).orElseThrow()).orElse(setting);
        if (value instanceof List) {
            throw RuleFault.closing("the attribute " + setting + " is a list, and a role or a setting takes one value");
        }
        return value.toString();
    }
}
