use sextant_facts::Dialect;

use crate::testing::{definitions, facts, survives_damage, syntax_errors};

const SAMPLE: &str = r##"require_relative "money/amount"

module Shop
  class Admin::Cart < ::Base
    include Priced
    LIMIT = 3
    attr_reader :items
    before_save :check, only: %i[a b], if: :draft?

    def initialize(owner = nil, *rest, key:) = @owner ||= User.new(key:)

    class << self
      def empty = new
    end

    def total
      a, (b, c) = items.sum { |item| item.price } if send(:open?)
    rescue Money::Error => e
      e ? a : b
    end
    alias sum total
  end

  Point = Struct.new(:x) do
    def far? = x > 9
  end
end
namespace(:admin) { resources(:carts, only: [:show]) { get "pay", to: "bills#pay" } }
"##;

#[test]
fn declarations_are_found() {
    let expected = "module Shop, class Admin.Cart, constant Cart.LIMIT, method Cart.items, \
        method Cart.initialize, field Cart.@owner, method Cart.empty, method Cart.total, \
        method Cart.sum, class Shop.Point, method Point.far?";
    assert_eq!(definitions(&facts(Dialect::Ruby, SAMPLE)), expected);
    assert_eq!(definitions(&facts(Dialect::Ruby, SAMPLE.trim_end())), expected);
}

#[test]
fn a_stray_bracket_is_a_syntax_error() {
    assert_eq!(syntax_errors(Dialect::Ruby, SAMPLE), []);
    assert_ne!(syntax_errors(Dialect::Ruby, &format!("{SAMPLE})\n")), []);
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::Ruby, SAMPLE);
}

#[test]
fn a_header_stops_before_the_comments_that_start_its_body() {
    let text = "module Shop\n  # A basket.\n  class Cart; end\nend\n";
    assert_eq!(facts(Dialect::Ruby, text).symbols[0].header_end as usize, "module Shop".len());
}
