package dev.sluice.jdbc.internal.policy.rule;

import dev.sluice.access.Account;
import dev.sluice.internal.text.Texts;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values that {@code :name} stands for in one account's rules. */
public final class Attributes {
    private static final Pattern REFERENCE = Pattern.compile(":([\\p{L}_][\\p{L}\\p{N}_]*)");

    private final Account account;

    public Attributes(Account account) {
        this.account = account;
    }

    /**
     * Returns a string, a number or a boolean.
     *
     * @throws ToolException {@code policy_error} if the account has no such attribute
     */
    public Object value(String name) {
        Object value = account.attributes().get(name);
        if (value == null) {
            throw RuleFault.closing("the account " + Texts.quote(account.name()) + " has no attribute "
                    + Texts.quote(name) + ", which a rule of its role needs");
        }
        return value;
    }

    /** Returns a setting's value: the attribute's if it is just {@code :name}, and otherwise the text as it is. */
    public String text(String setting) {
        Matcher reference = REFERENCE.matcher(setting);
        return reference.matches() ? String.valueOf(value(reference.group(1))) : setting;
    }
}
