-- What policy sends in place of a caller's query. ExpectedRewritesTest checks each example, but for its white space.
-- The account's tenant is 1, and its rules are:
--
--   rows:
--     customers: tenant_id = :tenant
--     orders: customer_id IN (SELECT id FROM customers WHERE tenant_id = :tenant)
--   mask: {staff.phone: redact}
--   hide_columns: [staff.pin, wages.salary]      # salary has an index
--   hide_tables: [tokens]
--   trusted_views: [callable]

-- A table that no rule touches is left alone, but for the caller's comments.
-- on postgres:
SELECT id /* it's */ FROM products
-- is sent as:
SELECT id /* */ FROM products

-- A hidden column has no name, and a masked one no real value. The mask is computed behind a barrier.
-- on postgres:
SELECT * FROM staff WHERE phone LIKE '555%'
-- is sent as:
WITH sluice_1 AS NOT MATERIALIZED (
  SELECT "staff"."id" AS "id",
         CASE WHEN CAST("staff"."phone" AS pg_catalog.text) IS NOT NULL THEN '***' END AS "phone"
  FROM "public"."staff"),
sluice_2 AS NOT MATERIALIZED (SELECT "id", "phone" FROM sluice_1 OFFSET 0)
SELECT * FROM sluice_2 AS staff WHERE phone LIKE '555%'

-- A filtered table is always behind a barrier. The comparison with a literal goes inside; the cast, which can fail, does not.
-- on postgres:
SELECT id FROM customers WHERE id = 7 AND name::int = 1
-- is sent as:
WITH sluice_1 AS NOT MATERIALIZED (
  SELECT "customers"."id" AS "id", "customers"."tenant_id" AS "tenant_id", "customers"."name" AS "name"
  FROM "public"."customers" WHERE (tenant_id = 1)),
sluice_2 AS NOT MATERIALIZED (SELECT "id", "name" FROM sluice_1 WHERE "id" = 7 OFFSET 0)
SELECT id FROM sluice_2 AS customers WHERE 1 = 1 AND name::int = 1

-- A constant is computed first, and goes inside as a literal. The rule's own tables get their schema.
-- Its subquery could decide the order of the rows, so they are sorted.
-- on postgres:
SELECT count(*) FROM orders WHERE placed >= DATE '2026-03-08' - 7
-- is sent as:
WITH sluice_1 AS NOT MATERIALIZED (
  SELECT "orders"."id" AS "id", "orders"."customer_id" AS "customer_id", "orders"."placed" AS "placed", "orders"."note" AS "note"
  FROM "public"."orders" WHERE (customer_id IN (SELECT id FROM "public"."customers" WHERE tenant_id = 1))),
sluice_2 AS NOT MATERIALIZED (SELECT "placed" FROM sluice_1 WHERE "placed" >= CAST('2026-03-01' AS date) ORDER BY "id" OFFSET 0)
SELECT count(*) FROM sluice_2 AS orders WHERE 1 = 1

-- A join carries one table's conditions into the other's barrier.
-- on postgres:
SELECT c.name FROM products p JOIN customers c ON c.id = p.id WHERE p.id < 9
-- is sent as:
WITH sluice_1 AS NOT MATERIALIZED (
  SELECT "customers"."id" AS "id", "customers"."tenant_id" AS "tenant_id", "customers"."name" AS "name"
  FROM "public"."customers" WHERE (tenant_id = 1)),
sluice_2 AS NOT MATERIALIZED (
  SELECT "id", "name" FROM sluice_1 WHERE "id" IN (SELECT "id" FROM "public"."products" WHERE "id" < 9)
  ORDER BY "id" OFFSET 0)
SELECT c.name FROM products p JOIN sluice_2 AS c ON c.id = p.id WHERE p.id < 9

-- Where both tables have conditions, those that an index serves are carried over, through a plain subquery too.
-- on postgres:
SELECT 1 FROM orders JOIN (SELECT id AS cid, name FROM customers) c ON cid = customer_id WHERE name = 'Ada' AND note = 'x'
-- is sent as:
WITH sluice_1 AS NOT MATERIALIZED (
  SELECT "customers"."id" AS "id", "customers"."tenant_id" AS "tenant_id", "customers"."name" AS "name"
  FROM "public"."customers" WHERE (tenant_id = 1)),
sluice_2 AS NOT MATERIALIZED (
  SELECT "orders"."id" AS "id", "orders"."customer_id" AS "customer_id", "orders"."placed" AS "placed", "orders"."note" AS "note"
  FROM "public"."orders" WHERE (customer_id IN (SELECT id FROM "public"."customers" WHERE tenant_id = 1))),
sluice_3 AS NOT MATERIALIZED (
  SELECT "id", "customer_id", "note" FROM sluice_2
  WHERE "note" = 'x' AND "customer_id" IN (SELECT "id" FROM sluice_1 WHERE "name" = 'Ada') ORDER BY "id" OFFSET 0),
sluice_4 AS NOT MATERIALIZED (SELECT "id", "name" FROM sluice_1 WHERE "name" = 'Ada' OFFSET 0)
SELECT 1 FROM sluice_3 AS orders JOIN (SELECT id AS cid, name FROM sluice_4 AS customers) c ON cid = customer_id
WHERE name = 'Ada' AND note = 'x'

-- A correlated subquery keeps its index: the barrier stands in place, and is run for each outer row.
-- An engine may build an index for it, on real values, so the rows are sorted.
-- on postgres:
SELECT (SELECT max(name) FROM customers c WHERE c.id = p.id) FROM products p
-- is sent as:
WITH sluice_1 AS NOT MATERIALIZED (
  SELECT "customers"."id" AS "id", "customers"."tenant_id" AS "tenant_id", "customers"."name" AS "name"
  FROM "public"."customers" WHERE (tenant_id = 1))
SELECT (SELECT max(name) FROM (SELECT "id", "name" FROM sluice_1 WHERE "id" = "p"."id" ORDER BY "id" OFFSET 0) AS c
        WHERE c.id = p.id)
FROM products p

-- PostgreSQL would try an operator such as ~ on the statistics of hidden rows. It takes none from a set operation.
-- on postgres:
SELECT id FROM customers WHERE name ~ 'a'
-- is sent as:
WITH sluice_1 AS NOT MATERIALIZED (
  SELECT "customers"."id" AS "id", "customers"."tenant_id" AS "tenant_id", "customers"."name" AS "name"
  FROM "public"."customers" WHERE (tenant_id = 1)),
sluice_2 AS NOT MATERIALIZED (
  (SELECT "id", "name" FROM sluice_1) UNION ALL (SELECT "id", "name" FROM sluice_1 LIMIT 0) OFFSET 0)
SELECT id FROM sluice_2 AS customers WHERE name ~ 'a'

-- When the whole WHERE clause is inside, the ordering and the limit follow it.
-- MySQL's planner would count the hidden names in a range, so the condition is made opaque to it.
-- on mysql:
SELECT name FROM customers WHERE name > 'm' ORDER BY id DESC LIMIT 10
-- is sent as:
WITH sluice_1 (`id`, `tenant_id`, `name`) AS (
  SELECT `customers`.`id` AS `id`, `customers`.`tenant_id` AS `tenant_id`, `customers`.`name` AS `name`
  FROM `shop`.`customers` WHERE (tenant_id = '1')),
sluice_2 (`id`, `name`) AS (
  SELECT `id`, `name` FROM sluice_1 WHERE COALESCE((`name` > 'm') IS TRUE, SYSDATE() > NOW()) ORDER BY `id` DESC LIMIT 10)
SELECT name FROM sluice_2 AS customers WHERE name > 'm' ORDER BY id DESC LIMIT 10

-- A trusted view is behind a barrier too. This one could fail on a row, so nothing goes inside, not even the sort.
-- on sqlite:
SELECT phone FROM callable WHERE id = 7
-- is sent as:
WITH sluice_1 AS NOT MATERIALIZED (SELECT `callable`.`id` AS `id`, `callable`.`phone` AS `phone` FROM "main".`callable`),
sluice_2 AS NOT MATERIALIZED (
  SELECT `id`, `phone` FROM (SELECT `id`, `phone` FROM sluice_1 LIMIT -1 OFFSET 0) AS unsorted
  ORDER BY `id`, quote(`phone`), hex(`phone`) LIMIT -1 OFFSET 0)
SELECT phone FROM sluice_2 AS callable WHERE id = 7

-- The index on the hidden salary would rank the rows, so they are sorted by their key.
-- on sqlite:
SELECT id FROM wages
-- is sent as:
WITH sluice_1 AS NOT MATERIALIZED (SELECT `wages`.`id` AS `id`, `wages`.`rowid` AS `rowid` FROM "main".`wages`),
sluice_2 AS NOT MATERIALIZED (SELECT `id` FROM sluice_1 ORDER BY `id`, `rowid` LIMIT -1 OFFSET 0)
SELECT id FROM sluice_2 AS wages

-- The caller's CTEs are renamed. Any protected name that is left, here a label, means an empty table.
-- on sqlite:
WITH customers AS (SELECT 1 AS tokens) SELECT * FROM customers
-- is sent as:
WITH `tokens` AS NOT MATERIALIZED (SELECT * FROM (SELECT 1 AS no_column) AS no_rows WHERE 1 = 0),
sluice_1 AS (SELECT 1 AS tokens)
SELECT * FROM sluice_1 AS customers

-- On DuckDB the caller's query runs over a copy, which a statement of its own makes.
-- on duckdb:
SELECT upper(name) FROM customers WHERE id > 7
-- is sent as:
CREATE OR REPLACE TEMP TABLE sluice_1 AS
SELECT "id", "name"
FROM (SELECT "customers"."id" AS "id", "customers"."tenant_id" AS "tenant_id", "customers"."name" AS "name"
      FROM "main"."customers" WHERE (tenant_id = 1)) AS shown
WHERE "id" > 7;
WITH sluice_2 AS NOT MATERIALIZED (SELECT * FROM sluice_1)
SELECT upper(name) FROM sluice_2 AS customers WHERE id > 7
