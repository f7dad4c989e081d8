-- An invented shop. Dates count back from today, so that "recent" always finds something.
BEGIN;

CREATE TABLE customers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    country TEXT NOT NULL
);
CREATE TABLE products (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    price DECIMAL(8, 2) NOT NULL
);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    product_id INTEGER NOT NULL REFERENCES products (id),
    quantity INTEGER NOT NULL,
    placed_at DATETIME NOT NULL
);
CREATE TABLE payments (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders (id),
    amount DECIMAL(8, 2) NOT NULL,
    method TEXT NOT NULL,
    paid_at DATETIME NOT NULL
);
CREATE INDEX orders_by_customer ON orders (customer_id);
CREATE INDEX payments_by_order ON payments (order_id);

INSERT INTO customers VALUES
    (1, 'Harbour Cafe', 'orders@harbour.example', 'GB'),
    (2, 'Librairie du Pont', 'achats@dupont.example', 'FR'),
    (3, 'Northside Dental', 'office@northside.example', 'US'),
    (4, 'Radwerk Köln', 'einkauf@radwerk.example', 'DE'),
    (5, 'Studio Lumen', 'hello@lumen.example', 'NL'),
    (6, 'Tidewater Sailing Club', 'galley@tidewater.example', 'US'),
    (7, 'Vila Verde Hostel', 'compras@vilaverde.example', 'PT');

INSERT INTO products VALUES
    (1, 'Paper filters', 4.99),
    (2, 'House blend, 500 g', 12.50),
    (3, 'Green tea, 250 g', 8.75),
    (4, 'Stoneware mug', 14.00),
    (5, 'Hand grinder', 39.90);

WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 240)
INSERT INTO orders
SELECT n, 1 + n * n % 13 % 7, 1 + n * 7 % 11 % 5, 1 + n % 3,
       datetime('now', 'start of day', printf('-%d minutes', 600 + (240 - n) * 517))
FROM counted;

INSERT INTO payments
SELECT o.id, o.id, round(o.quantity * p.price, 2), CASE WHEN o.id % 4 = 0 THEN 'transfer' ELSE 'card' END,
       datetime(o.placed_at, '+12 minutes')
FROM orders o JOIN products p ON p.id = o.product_id;

-- What there is to find.
UPDATE payments SET amount = -4.99 WHERE id = 231;
UPDATE payments SET paid_at = datetime(paid_at, '+1 year') WHERE id = 237;

COMMIT;
