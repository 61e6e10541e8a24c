use sextant_facts::Dialect;

use crate::testing::syntax_errors;
use crate::testing::{definitions, facts, free_names, summary, survives_damage};

const C: &str = r#"#ifndef CART_H
#define CART_H
#include <linux/list.h>
#include "money.h"
#define ROUND(x) scale(x, UNIT)

/* A basket. */
struct cart {
	struct list_head items;
	union { int count; void *private; };
	int (*price)(struct cart *cart, int rate);
} __packed;

typedef struct { int low, high; } range_t;
enum { SMALL = 1, LARGE };

static int __init total(struct cart *cart, const range_t *range) __acquires(lock)
{
	int net = 0, *other;
#ifdef CONFIG_TAX
	if (cart->count) {
#else
	if (!range) {
#endif
		net = ROUND(cart->price(cart, LARGE));
	}
	goto out;
out:
	return net;
}
module_init(total)

static const struct ops cart_ops __read_mostly = { .total = total };
#endif
"#;

const CPP: &str = r#"namespace shop {
template <typename T, int N = 2>
class API Cart final : public Base<T>, private money::Priced {
 public:
  explicit Cart(int size) : size_{size} {}
  ~Cart() override;
  bool operator==(const Cart& other) const;
  using Items = std::map<int, T>;

 private:
  Items items_ GUARDED_BY(mutex_);
};

std::vector<Line> Cart<int>::Lines(Rate rate) const {
  struct Visitor { void Visit() {} };
  std::vector<Line> lines(R"x(})x");
  return this->Round(lines, rate);
}
}  // namespace shop

TEST(CartTest, Adds) { shop::Fill(); }
"#;

#[test]
fn facts_match_their_snapshots() {
    insta::assert_snapshot!("c", summary(&facts(Dialect::C, C)));
    insta::assert_snapshot!("cpp", summary(&facts(Dialect::Cpp, CPP)));
}

#[test]
fn a_header_shows_which_language_it_is() {
    assert_eq!(facts(Dialect::CHeader, C), facts(Dialect::C, C));
    assert_eq!(facts(Dialect::CHeader, CPP), facts(Dialect::Cpp, CPP));
}

#[test]
fn macros_do_not_hide_what_is_declared() {
    for (text, expected) in [
        ("static __printf(1, 2) void note(const char *f, ...) {}", "function note"),
        ("EXPORT(int)\nopen_cart(char *name) {}", "function open_cart"),
        ("SYSCALL_DEFINE1(close, int, fd) {}", "function close"),
        ("API int (wrapped)(void);", "function wrapped"),
        ("void (*handler(int sig))(int) {}", "function handler"),
        ("int\nold(a, b)\n int a;\n char *b;\n{}", "function old"),
        ("typedef int __bitwise __flags_t, (*step)(int);", "type __flags_t, type step"),
        ("int table[4] __aligned(8), *rest;", "variable table, variable rest"),
        ("EXPORT_SYMBOL(a);\nstatic DEFINE_LOCK(b);", ""),
        ("#if 0\nint gone( {\n#else\nint kept;\n#endif", "variable kept"),
    ] {
        assert_eq!(definitions(&facts(Dialect::C, text)), expected, "{text}");
    }
}

#[test]
fn locals_hide_globals_in_their_own_function_only() {
    let text = "void f(int a) { T *b, c; a = b + c + d; }\nvoid g(void) { a++; }";
    assert_eq!(free_names(&facts(Dialect::C, text)), "T a d");
}

#[test]
fn only_what_no_macro_could_mend_is_a_syntax_error() {
    let prose = "#error don't \"\n#if 0\nsay \"hi\n#endif\nint a;";
    for valid in [C, CPP, prose] {
        assert_eq!(syntax_errors(Dialect::CHeader, valid), []);
    }
    for (broken, message) in [
        ("void f() { g(1; }", "this `(` is never closed"),
        ("void f() {} }", "this `}` closes nothing"),
        ("char *s = \"open;\n", "this string is never closed"),
        ("int a; /* open", "this comment is never closed"),
        ("#ifdef A\nint a;", "this `#if` has no `#endif`"),
    ] {
        assert_eq!(syntax_errors(Dialect::C, broken)[0].message, message);
    }
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::C, C);
    survives_damage(Dialect::Cpp, CPP);
}

const OBJECTIVE_C: &str = r#"#import "Feed.h"
typedef NS_ENUM(NSInteger, Mood) { Calm, Cross };
@class Item;
@protocol Source <NSObject>
@optional
- (nullable Item *)itemAt:(NSInteger)index inSection:(int)section NS_SWIFT_NAME(item(at:));
@end
@interface Feed () <Source> {
    int _count;
}
@property (nonatomic, copy) void (^done)(BOOL ok);
@property (weak) id<Source> source;
@end
@implementation Feed
@synthesize source;
static int limit(void) { return 3; }
+ (instancetype)shared { return [[self alloc] initWithLimit:limit() cached:YES]; }
- (void)reload; {
    for (Item *item in @[[self.source itemAt:0 inSection:1]]) {
        [(Item *)item perform:@selector(show:) then:^(Feed *feed) { [feed reload]; }];
    }
}
@end
"#;

#[test]
fn objective_c_has_classes_categories_and_protocols() {
    let expected = "enum Mood, variant Mood.Calm, variant Mood.Cross, interface Source, \
        method Source.itemAt, field Feed._count, field Feed.done, field Feed.source, class Feed, \
        function limit, method Feed.shared, method Feed.reload";
    assert_eq!(crate::testing::definitions(&facts(Dialect::ObjectiveC, OBJECTIVE_C)), expected);
    assert_eq!(facts(Dialect::CHeader, OBJECTIVE_C), facts(Dialect::ObjectiveC, OBJECTIVE_C));
    survives_damage(Dialect::ObjectiveC, OBJECTIVE_C);
}

#[test]
fn matlab_is_not_taken_for_objective_c() {
    let text = "function y = twice(x)\n  y = x' * 2; % it's (half\nend\n";
    assert_eq!(facts(Dialect::ObjectiveC, text).symbols, []);
    assert_eq!(crate::testing::syntax_errors(Dialect::ObjectiveC, text), []);
}

#[test]
fn damaged_expressions_never_panic() {
    let text = "namespace a::b { using namespace c; using d::E; namespace f = ::g;\n\
        template <class T, int N> std::vector<T *> Cart<T>::all(const Rate &rate, int (*pick)(int a)) {\n\
        auto item = std::make_unique<Item>(new Tax{1}); Sum sum(item->price), *next;\n\
        for (auto &line : *lines) { if (Gift *gift = dynamic_cast<Gift *>(&line)) gift->wrap<T>(); }\n\
        run([this](Item one) { struct Local : Base<T> { int n; }; return ::top(one).template get<N>(); });\n\
        } int Cart::count = 0; }";
    survives_damage(Dialect::Cpp, text);
}
