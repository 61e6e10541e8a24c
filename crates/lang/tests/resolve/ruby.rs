use crate::check;

#[test]
fn constants_are_found_through_the_modules_around_them() {
    check(
        r"
=== shop/tax.rb
module Shop
  class Tax
    def self.rate; end
  end
end
=== tax.rb
class Tax
  def self.rate; end
end
=== admin/tax.rb
class Admin::Tax
  def self.rate; end
end
=== bill.rb
module Shop
  class Bill
    def a = Tax.rate # -> shop/tax.rb:3
    def b = ::Tax.rate # -> tax.rb:2
  end
end
class Shop::Quote
  def c = Tax.rate # -> tax.rb:2
end
Shop::Tax.rate # -> shop/tax.rb:3
Admin::Tax.rate # -> admin/tax.rb:2
Stripe::Tax.rate
",
    );
}

#[test]
fn a_receiver_is_what_new_made() {
    check(
        r"
=== papers.rb
module Priced
  def net; end
end
class Invoice
  def total; end
  def self.total; end
  def self.draft = new
end
class Quote
  def total; end
  def net; end
  def show = total
end
=== more.rb
class Invoice
  include Priced
  def show = total # -> papers.rb:5
end
class Desk
  def initialize = @paper = Invoice.new
  def sum(other)
    @paper.total # -> papers.rb:5
    @paper.net # -> Priced.net
    Invoice.total
    Invoice.draft.total # -> papers.rb:5
    quote = Quote.new
    quote.total + quote.net
    other.total # -> papers.rb:5?
    other.each { |quote| quote.net } # -> Priced.net?
  end
end
",
    );
}

#[test]
fn callbacks_and_routes_name_methods() {
    check(
        r#"
=== app/controllers/orders_controller.rb
class OrdersController < ActionController::Base
  before_action :check, only: %i[show] # -> orders_controller.rb:3 orders_controller.rb:4
  def check; end
  def show; end
end
=== app/controllers/admin/trips_controller.rb
class Admin::TripsController < ActionController::Base
  before_action :check
  def check; end
  def show; end
end
=== config/routes.rb
draw do
  get "/a", to: "orders#show" # -> orders_controller.rb:4
  namespace :admin do
    get "/b" => "trips#show" # -> trips_controller.rb:4
    resources :trips, only: [:show] do # -> trips_controller.rb:4
      member { post :check }
    end
  end
  resource(:order) { post :check } # -> orders_controller.rb:3
end
"#,
    );
}

#[test]
fn a_bang_is_part_of_a_name() {
    check(
        "
=== a.rb
class Dog
  def save; end
  def save!; end
end
Dog.new.save # -> Dog.save
Dog.new.save! # -> Dog.save!
",
    );
}
