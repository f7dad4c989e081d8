package dev.sluice.jdbc.internal.engine.h2;

import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.catalog.CatalogVersion;
import dev.sluice.jdbc.internal.catalog.CatalogVersions;
import dev.sluice.jdbc.internal.catalog.Fingerprint;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells versions of H2's catalog apart by a hash of its information schema, since SQL cannot read its count of changes. */
final class H2Versions implements CatalogVersions {
    /** Each line is a view and its columns, but for estimates and counters. The first column is a schema's name. */
    private static final String VIEWS = """
            SCHEMATA: SCHEMA_NAME, SCHEMA_OWNER, DEFAULT_COLLATION_NAME
            TABLES: TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, TABLE_CLASS, REMARKS
            VIEWS: TABLE_SCHEMA, TABLE_NAME, VIEW_DEFINITION, STATUS
            SYNONYMS: SYNONYM_SCHEMA, SYNONYM_NAME, SYNONYM_FOR_SCHEMA, SYNONYM_FOR
            COLUMNS: TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION, COLUMN_DEFAULT, IS_NULLABLE, IS_VISIBLE, \
                IS_IDENTITY, GENERATION_EXPRESSION, REMARKS, DATA_TYPE_SQL(TABLE_SCHEMA, TABLE_NAME, 'TABLE', DTD_IDENTIFIER)
            INDEXES: TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, INDEX_TYPE_NAME
            INDEX_COLUMNS: TABLE_SCHEMA, INDEX_NAME, COLUMN_NAME, ORDINAL_POSITION, IS_UNIQUE
            KEY_COLUMN_USAGE: TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME, ORDINAL_POSITION, POSITION_IN_UNIQUE_CONSTRAINT
            REFERENTIAL_CONSTRAINTS: CONSTRAINT_SCHEMA, CONSTRAINT_NAME, UNIQUE_CONSTRAINT_SCHEMA, UNIQUE_CONSTRAINT_NAME
            CHECK_CONSTRAINTS: CONSTRAINT_SCHEMA, CONSTRAINT_NAME, CHECK_CLAUSE
            DOMAINS: DOMAIN_SCHEMA, DOMAIN_NAME
            CONSTANTS: CONSTANT_SCHEMA, CONSTANT_NAME
            ROUTINES: ROUTINE_SCHEMA, SPECIFIC_NAME, IS_DETERMINISTIC
            """;

    private static final String PROOF = VIEWS.lines()
            .map(line -> line.split(": ", 2))
            .map(view ->
                    "(SELECT JSON_ARRAYAGG(JSON_ARRAY(%s NULL ON NULL)) FROM INFORMATION_SCHEMA.%s WHERE UPPER(%s) <> 'INFORMATION_SCHEMA')"
                            .formatted(view[1], view[0], view[1].split(",", 2)[0]))
            .collect(joining(
                    ", ",
                    "SELECT RAWTOHEX(HASH('SHA-256', JSON_ARRAY(CURRENT_USER, CURRENT_SCHEMA, CURRENT_PATH, ",
                    " NULL ON NULL)))"));

    @Override
    public Optional<CatalogVersion> read(Session session, Extent extent, @Nullable CatalogVersion previous)
            throws SQLException {
        return Fingerprint.read(session, PROOF, row -> Optional.of(row.getString(1)));
    }
}
