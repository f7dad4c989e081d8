package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code SHOW GRANTS}, which unlike the catalog includes what a login holds through its roles. */
final class MySqlGrants {
    private static final Set<String> READING = Set.of("SELECT");
    private static final Pattern ON_DATABASE =
            Pattern.compile("(GRANT|REVOKE) ([A-Z_, ]+) ON (?:\\*|`((?:[^`]|``)+)`)\\.\\* (?:TO|FROM) ");
    private static final Pattern ON_TABLE =
            Pattern.compile("(?s)GRANT (.+) ON %1$s\\.%1$s TO ".formatted("(`(?:[^`]|``)+`|[^`.* ]+)"));

    private MySqlGrants() {}

    /**
     * Returns the tables of which the login holds only some columns, so that the catalog leaves the others out. A wider
     * grant beside one on columns may be newer than the session, which then does not hold it.
     */
    static Set<TableName> heldInPart(Session session) throws SQLException {
        Set<TableName> inPart = new HashSet<>();
        Set<TableName> whole = new HashSet<>();
        for (Matcher line : session.query("SHOW GRANTS", row -> ON_TABLE.matcher(row.getString(1)))) {
            if (line.lookingAt()) {
                TableName table = new TableName(unquoted(line.group(2)), unquoted(line.group(3)));
                String privileges = line.group(1).replaceAll("`[^`]*`", "").replaceAll(" \\([^)]*\\)", "()");
                if (names(privileges, READING)) {
                    whole.add(table);
                } else if (privileges.contains("SELECT()")
                        || (privileges.contains("()") && !holdsAny(session, READING, table.schema()))) {
                    inPart.add(table);
                }
            }
        }
        inPart.removeAll(whole);
        return inPart;
    }

    /**
     * Returns whether the login holds one of the privileges on all of a database. A grant on its own name counts first,
     * and else that on any pattern which matches it may.
     */
    static boolean holdsAny(Session session, Set<String> privileges, String database) throws SQLException {
        boolean everywhere = false;
        Map<String, Boolean> byPattern = new HashMap<>();
        for (Matcher line : session.query("SHOW GRANTS", row -> ON_DATABASE.matcher(row.getString(1)))) {
            if (line.lookingAt() && covers(session, line, database)) {
                boolean named = names(line.group(2), privileges);
                if (line.group(1).equals("REVOKE")) {
                    if (named) {
                        return false;
                    }
                } else if (line.group(3) == null) {
                    everywhere |= named;
                } else {
                    byPattern.merge(line.group(3), named, Boolean::logicalOr);
                }
            }
        }
        return everywhere
                || byPattern.getOrDefault(
                        database.replaceAll("[_%]", "\\\\$0"), !byPattern.isEmpty() && !byPattern.containsValue(false));
    }

    /** Returns whether the login holds one of the privileges on every database, with none taken back. */
    static boolean holdsAnyEverywhere(Session session, Set<String> privileges) throws SQLException {
        List<Matcher> lines = session.query("SHOW GRANTS", row -> ON_DATABASE.matcher(row.getString(1))).stream()
                .filter(Matcher::lookingAt)
                .toList();
        return privileges.stream().anyMatch(privilege -> {
            List<Matcher> naming = lines.stream()
                    .filter(line -> names(line.group(2), Set.of(privilege)))
                    .toList();
            return naming.stream().anyMatch(line -> line.group(3) == null)
                    && naming.stream().noneMatch(line -> line.group(1).equals("REVOKE"));
        });
    }

    /** A server can be set to quote only the names that need it. */
    private static String unquoted(String name) {
        return name.startsWith("`") ? name.substring(1, name.length() - 1).replace("``", "`") : name;
    }

    private static boolean names(String listed, Set<String> privileges) {
        return listed.equals("ALL PRIVILEGES") || Stream.of(listed.split(", ?")).anyMatch(privileges::contains);
    }

    /** A grant names its databases by a LIKE pattern. */
    private static boolean covers(Session session, Matcher line, String database) throws SQLException {
        String pattern = line.group(3);
        return pattern == null
                || session.query(
                                "SELECT CAST(? AS BINARY) LIKE CAST(? AS BINARY)",
                                row -> row.getBoolean(1),
                                database,
                                pattern.replace("``", "`"))
                        .equals(List.of(true));
    }
}
