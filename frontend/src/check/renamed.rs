//! Help for code that uses a name which Roc's library has since replaced.

use terrace_dialects::Symbol;

const METHODS: [(&str, &str); 2] = [("compare", "order_relative_to"), ("size_hint", "len_if_known")];

/// An old tag, a tag of the type that replaced it, and the help.
const TAGS: [(&str, &str, &str); 6] = [
    ("LT", "Before", ORDERING),
    ("EQ", "Same", ORDERING),
    ("GT", "After", ORDERING),
    ("Known", "Ok", LENGTH_HINT),
    ("Unknown", "Err", LENGTH_HINT),
    (
        "MissingRequiredField",
        "InvalidJson",
        "a missing JSON field is reported as `InvalidJson(\"Missing field: name\")`",
    ),
];
const ORDERING: &str = "`LT`, `EQ` and `GT` are now `Before`, `Same` and `After`";
const LENGTH_HINT: &str = "the length hints `Known(n)` and `Unknown` are now `Ok(n)` and `Err(Unknown)`";

pub fn describe_renamed_method(name: Symbol, has_method: impl Fn(Symbol) -> bool) -> Option<String> {
    let (_, new_name) = METHODS.iter().find(|&&(old, new)| old == name.as_str() && has_method(new.into()))?;
    Some(format!("`{name}` is now `{new_name}`"))
}

/// The help for two unions that do not unify, given the tags of both.
pub fn describe_renamed_tag(tags: &[Symbol]) -> Option<String> {
    let has_tag = |name: &str| tags.contains(&name.into());
    TAGS.iter().find(|(old, new, _)| has_tag(old) && has_tag(new)).map(|(.., help)| (*help).to_owned())
}
