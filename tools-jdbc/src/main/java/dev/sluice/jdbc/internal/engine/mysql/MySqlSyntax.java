package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Trait;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The SQL of MySQL and MariaDB, with neither {@code ANSI_QUOTES} nor {@code NO_BACKSLASH_ESCAPES} in the mode. */
public final class MySqlSyntax extends Syntax {
    /** Only what both reserve: a word that either takes for a name must be read as one. */
    private static final String KEYWORDS = """
            ALL AND AS ASC BETWEEN BINARY BOTH BY CASE CHAR CHARACTER COLLATE CONVERT CROSS CURRENT_DATE CURRENT_TIME
            CURRENT_TIMESTAMP CURRENT_USER DEFAULT DELETE DESC DISTINCT DISTINCTROW DIV DUAL ELSE EXCEPT EXISTS FALSE
            FETCH FOR FORCE FROM GROUP HAVING HIGH_PRIORITY IF IGNORE IN INDEX INNER INSERT INTERSECT INTERVAL INTO IS
            JOIN KEY LEADING LEFT LIKE LIMIT LOCALTIME LOCALTIMESTAMP LOCK MATCH MOD NATURAL NOT NULL ON OR ORDER OUTER
            PARTITION PROCEDURE RANGE REGEXP REPEAT REPLACE RESTRICT RIGHT RLIKE SELECT SEPARATOR SET SQL_BIG_RESULT
            SQL_CALC_FOUND_ROWS SQL_SMALL_RESULT STRAIGHT_JOIN TABLE THEN TO TRAILING TRUE UNION UNIQUE UPDATE USE USING
            VALUES WHEN WHERE WITH XOR
            """;

    public static final Syntax INSTANCE = new MySqlSyntax();

    MySqlSyntax(Trait... more) {
        super(traits(more), KEYWORDS);
    }

    private static Set<Trait> traits(Trait... more) {
        Set<Trait> traits = EnumSet.of(
                Trait.BACKSLASH_ESCAPES,
                Trait.DOUBLE_QUOTED_STRINGS,
                Trait.BACKTICK_NAMES,
                Trait.LOOSE_NAMES,
                Trait.HASH_COMMENTS,
                Trait.EXECUTABLE_COMMENTS,
                Trait.USER_VARIABLES,
                Trait.CROSS_JOIN_CONDITIONS);
        traits.addAll(List.of(more));
        return traits;
    }
}
