use sextant_facts::Dialect;

use crate::testing::{definitions, facts, survives_damage, syntax_errors};

const SAMPLE: &str = r##"variable "name" { type = string }

locals {
  tags = { for key, tag in var.tags : key => tag.value } # all of them
  policy = <<-JSON
    { "bucket": "${aws_s3_bucket.logs.id}", "text": "$${kept" %{ if var.on }, %{ endif }
  JSON
}

/* The logs. */
resource "aws_s3_bucket" "logs" {
  bucket = "${var.name}-${lower("A\"")}"
  dynamic "rule" {
    content { id = rule.value }
  }
}

data "aws_ami" "base-image" {}

module "net" {
  source = "./net"
  cidr   = data.aws_ami.base-image.id
}

output "where" { value = module.net[0].id }
"##;

#[test]
fn declarations_are_found() {
    let expected = "variable var.name, constant local.tags, constant local.policy, \
        resource aws_s3_bucket.logs, resource aws_ami.base-image, resource module.net, \
        constant output.where";
    assert_eq!(definitions(&facts(Dialect::Terraform, SAMPLE)), expected);
    assert_eq!(definitions(&facts(Dialect::Terraform, SAMPLE.trim_end())), expected);
}

#[test]
fn a_stray_bracket_is_a_syntax_error() {
    assert_eq!(syntax_errors(Dialect::Terraform, SAMPLE), []);
    assert_ne!(syntax_errors(Dialect::Terraform, &format!("{SAMPLE})\n")), []);
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::Terraform, SAMPLE);
}
