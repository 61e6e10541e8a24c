//! What the commonest macros, derives and attributes do. Any other may do anything.

use sextant_facts::Gains;
use sextant_resolve::language::Words;

/// They implement a trait whose methods any value is taken to have.
pub(super) static PLAIN_DERIVES: Words = Words::new(
    "Clone Copy Debug Default Hash Eq PartialEq Ord PartialOrd Serialize Deserialize Error \
    Serialize_repr Deserialize_repr SerializeDisplay DeserializeFromStr Display",
);

/// They implement the traits of clap, diesel, sqlx, strum, schemars or derive_more, whose methods
/// are named with [`TRAIT_WORDS`], and they define no name beside their type.
pub(super) static TRAIT_DERIVES: Words = Words::new(
    "Parser Args Subcommand ValueEnum JsonSchema FromRow Queryable QueryableByName QueryId \
    Insertable Selectable Identifiable AsChangeset Associations AsExpression FromSqlRow \
    EnumString AsRefStr IntoStaticStr EnumCount FromRepr VariantNames From Into AsRef",
);

/// Each method of those traits has one of these words in its name.
pub(super) static TRAIT_WORDS: Words = Words::new(
    "parse command from into as augment subcommand group variants value values schema table id \
    query selection select build belonging changes key insert sql metadata count names referenceable",
);

/// They may give their type any method, and define no name beside it.
static METHOD_DERIVES: Words = Words::new(
    "ArgEnum StructOpt FromArgs ToSchema IntoParams Encode Decode BorshSerialize BorshDeserialize \
    Deref DerefMut Constructor new FromPrimitive ToPrimitive TryFromPrimitive IntoPrimitive Zeroize \
    ZeroizeOnDrop Validate Arbitrary Pod Zeroable Diagnostic Template FromForm Responder \
    FromPyObject IntoPyObject SmartDefault Derivative Educe RustEmbed Getters Setters \
    DieselNewType",
);

/// They also define names that are made from their type's, or that their attributes spell.
static NAMING_DERIVES: Words =
    Words::new("Builder TypedBuilder EnumIter EnumDiscriminants DbEnum Archive TS");

/// They keep the name, signature and members of their item, and define no name beside it.
pub(super) static PLAIN_ATTRIBUTES: Words = Words::new(
    "serde error async_trait instrument debug_handler serial serde_as skip_serializing_none",
);

/// They may change what their item is, and define no name that is not made from its own.
pub(super) static WRAPPING_ATTRIBUTES: Words = Words::new(
    "get post put patch delete head catch pyclass pymethods pyfunction pymodule wasm_bindgen napi \
    fixture async_recursion cached enum_dispatch pin_project bench",
);

/// They define no name that is not among their arguments.
pub(super) static DECLARING_MACROS: Words = Words::new(
    "lazy_static thread_local task_local bitflags cfg_if cfg_select pin_project pin compile_error \
    criterion_group criterion_main proptest table joinable allow_tables_to_appear_in_same_query \
    define_sql_function create_exception select join try_join event span",
);

/// The names that a derive may define beside its type. One that we do not know is taken to add
/// types, and no function that is not named after its own.
pub(super) fn gains_of_derive(name: &str) -> Option<Gains> {
    if [&PLAIN_DERIVES, &TRAIT_DERIVES, &METHOD_DERIVES].iter().any(|it| it.contains(name)) {
        return None;
    }
    Some(if NAMING_DERIVES.contains(name) { Gains::Spelled } else { Gains::Types })
}
