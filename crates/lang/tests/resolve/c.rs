use crate::check;

#[test]
fn namespaces_say_which_class_is_meant() {
    check(
        r#"
=== mixer.h
namespace audio {
class Mixer { public: static void Reset(); void Run(); };
}
namespace video::hd { struct Mixer { static void Reset(); }; }
=== mixer.cpp
#include "mixer.h"
void audio::Mixer::Reset() {}
namespace video { void hd::Mixer::Reset() {} }
void Reset() {}
using namespace audio;
void Mixer::Run() { Reset(); } // -> mixer.cpp:2:20
=== main.cpp
#include "mixer.h"
namespace sound = audio;
using Screen = video::hd::Mixer;
namespace audio { void a() { Mixer::Reset(); } } // -> mixer.cpp:2:20
void b() {
  audio::Mixer::Reset(); // -> mixer.cpp:2:20
  sound::Mixer::Reset(); // -> mixer.cpp:2:20
  video::hd::Mixer::Reset();
  Screen::Reset();
}
"#,
    );
}

#[test]
fn a_receiver_has_the_type_that_is_written_or_constructed() {
    check(
        r#"
=== cart.h
struct Cart { void reset(); Cart &next(); };
struct Gift : public Cart {};
struct Quote { void reset(); };
class Till { std::unique_ptr<Cart> cart_; std::vector<Gift *> all_; void ring(Quote *); };
=== till.cc
#include "cart.h"
void Till::ring(Quote *quote) {
  quote->reset();
  cart_->reset(); // -> Cart.reset
  cart_.reset();
  this->cart_->next().reset(); // -> Cart.reset
  for (auto *gift : all_) gift->reset(); // -> Cart.reset
  auto made = std::make_shared<Quote>();
  made->reset();
  { Gift quote; quote.reset(); } // -> Cart.reset
  (*quote).reset();
  static_cast<Cart *>(other())->reset(); // -> Cart.reset
}
struct CartTest { Cart cart; };
TEST_F(CartTest, Resets) { cart.reset(); } // -> Cart.reset
template <class Quote> void any(Quote one) { one.reset(); } // -> Cart.reset?
"#,
    );
}

#[test]
fn a_templates_members_are_defined_outside_it() {
    check(
        r"
=== sink.h
template <class Lock> class Sink { int level; void flush(); };
template <class Lock> void Sink<Lock>::flush() { level = 0; } // -> Sink.level
=== sink.cpp
template class Sink<int>;
struct File : Sink<int> { void open() { Sink<int>::level = 1; } }; // -> Sink.level
",
    );
}

#[test]
fn a_macro_is_not_its_namesake_function() {
    for ending in ["c", "cpp"] {
        check(&format!(
            r#"
=== note.h
#define note(x) ((void)(x))
=== work.{ending}
#include "note.h"
void work() {{ note(1); }} // -> note.h:1
=== other.{ending}
void note(int x) {{}}
void other() {{ note(2); }} // -> other.{ending}:1
"#
        ));
    }
}

#[test]
fn a_message_goes_to_its_receivers_class() {
    check(
        r#"
=== Feed.h
@interface Feed : NSObject
+ (instancetype)shared;
- (void)reload:(BOOL)all after:(int)delay;
@end
@interface Page : NSObject
@property (nonatomic, strong) Feed *feed;
- (void)reload:(BOOL)all;
@end
=== Feed.m
#import "Feed.h"
@implementation Feed
- (void)reload:(BOOL)all after:(int)delay {}
@end
=== Page.m
#import "Feed.h"
@implementation Page
- (void)show:(id)any in:(UITableView *)table {
    [self reload:YES];
    [table reload:YES];
    [self.feed reload:YES after:1]; // -> Feed.m:3
    [_feed reload:YES after:1]; // -> Feed.m:3
    [[Feed shared] reload:NO after:2]; // -> Feed.m:3
    Feed *made = [[Feed alloc] init];
    [made reload:NO after:3]; // -> Feed.m:3
    [any reload:NO after:4]; // -> Feed.m:3?
}
@end
"#,
    );
}

#[test]
fn a_structured_binding_hides_an_outer_name() {
    check(
        r"
=== a.cpp
struct Dog { void speak(); };
struct Cat { void speak(); };
void run(Dog pet, Cats all) {
    for (const auto& [name, pet] : all) {
        pet.speak(); // -> Dog.speak? Cat.speak?
    }
}
",
    );
}

#[test]
fn of_twin_classes_in_a_namespace_either_may_be_meant() {
    check(
        r#"
=== example.h
namespace port { class Mutex { void hold(); }; }
=== posix.h
namespace port { class Mutex { void hold() {} }; }
=== use.cpp
#include "posix.h"
void run(port::Mutex lock) { lock.hold(); } // -> example.h:1:37? posix.h:1:37?
"#,
    );
}
