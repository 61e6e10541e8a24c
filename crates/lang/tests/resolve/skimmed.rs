use crate::check;

#[test]
fn dart_follows_imports_parts_and_written_types() {
    check(
        r"
=== pubspec.yaml
name: shop
=== lib/shop.dart
export 'src/cart.dart';
=== lib/src/cart.dart
part 'tax.dart';
class Cart {
  Cart({this.limit}); // -> Cart.limit
  final int? limit;
  void add() => _rate(); // -> _rate
}
=== lib/src/tax.dart
part of 'cart.dart';
int _rate() => Cart().limit; // -> Cart.limit
=== lib/old.dart
class Cart { void add() {} }
=== bin/main.dart
import 'package:shop/shop.dart';
import 'package:shop/old.dart' as old;
void main(List<Cart> all, List<int> sizes, any) {
  final cart = Cart(limit: 1); // -> Cart.limit
  print('${cart.add()}'); // -> cart.dart:5
  old.Cart().add();
  sizes.add(1);
  for (final one in all) one.add(); // -> cart.dart:5
  any.add(); // -> cart.dart:5?
}
",
    );
}

#[test]
fn terraform_addresses_stay_in_their_module() {
    check(
        r#"
=== variables.tf
variable "name" {}
locals { name = var.name } # -> ./variables.tf:1
resource "aws_s3_bucket" "logs" {}
data "aws_s3_bucket" "logs" {}
=== main.tf
module "net" {
  source = "./net"
  name   = "${local.name}-a" # -> net/main.tf:1 local.name
  bucket = aws_s3_bucket.logs.id # -> ./variables.tf:3
  other  = data.aws_s3_bucket.logs.id
}
output "a" { value = module.net[0].name } # -> net/main.tf:2
=== prod.tfvars
name = "shop" # -> ./variables.tf:1
=== net/main.tf
variable "name" {}
output "name" {
  value = var.name # -> net/main.tf:1
}
"#,
    );
}

#[test]
fn sql_columns_belong_to_the_tables_of_their_statement() {
    check(
        r"
=== 1.sql
CREATE TABLE users (id int, name text);
CREATE TABLE shops (id int, name text, owner int REFERENCES users (id)); -- // -> users users.id
CREATE FUNCTION greet() RETURNS text AS $$
  SELECT name FROM shops
$$;
=== 2.sql
ALTER TABLE users ADD COLUMN email text; -- // -> users
CREATE INDEX by_name ON public.users (name); -- // -> users users.name
=== report.sql
SELECT s.name, s.id,
  u.name, email, greet() -- // -> users.name users.email greet
FROM shops s JOIN users AS u -- // -> users
  ON u.id = s.owner; -- // -> users.id
WITH users AS (SELECT 1) SELECT * FROM users;
",
    );
}
