use sextant_facts::Dialect;

use crate::testing::{definitions, facts, survives_damage, syntax_errors};

const SAMPLE: &str = r##"-- The shop's schema.
CREATE TABLE IF NOT EXISTS shop.orders (
  id serial PRIMARY KEY,
  key varchar(20) DEFAULT 'it''s (',
  "placed at" timestamptz,
  KEY by_id (id),
  CONSTRAINT owner FOREIGN KEY (id) REFERENCES users (id) ON UPDATE CASCADE
);
alter table orders add column note text, rename column note to remark;
CREATE UNIQUE INDEX by_key ON orders (key);
CREATE OR REPLACE VIEW recent AS WITH few AS (SELECT o.id FROM orders o) SELECT * FROM few;
CREATE FUNCTION @schema@.total(n int) RETURNS int AS $body$
BEGIN
  RETURN (SELECT sum(id) FROM orders WHERE key = E'\'' || $re$ )$re$);
END
$body$ LANGUAGE plpgsql;
COPY orders (id) FROM stdin;
1	O'Neil (
\.
ALTER FUNCTION total(int) OWNER TO shop;
ALTER PROCEDURE [dbo].[Purge] @age int AS
BEGIN
  DELETE FROM orders; EXEC total
END
GO
CREATE TABLE [Lines] ([Qty] int)
DELIMITER $$
CREATE TRIGGER stamp BEFORE INSERT ON `orders` FOR EACH ROW BEGIN SET NEW.id = 1; END$$
DELIMITER ;
"##;

#[test]
fn declarations_are_found() {
    let expected = "table orders, field orders.id, field orders.key, field orders.placed at, \
        field orders.note, field orders.remark, resource by_key, table recent, function total, \
        function Purge, table Lines, field Lines.Qty, resource stamp";
    assert_eq!(definitions(&facts(Dialect::Sql, SAMPLE)), expected);
    assert_eq!(definitions(&facts(Dialect::Sql, SAMPLE.trim_end())), expected);
}

#[test]
fn a_stray_bracket_is_a_syntax_error() {
    assert_eq!(syntax_errors(Dialect::Sql, SAMPLE), []);
    assert_ne!(syntax_errors(Dialect::Sql, &format!("{SAMPLE})\n")), []);
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::Sql, SAMPLE);
}
