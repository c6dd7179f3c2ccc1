//! The small language in which an op declares its text.

use crate::{Attr, Op, VerifyResult};

/// An op's syntax string, split into pieces. The printer and the parser both follow it.
///
/// | Piece | Stands for |
/// | --- | --- |
/// | `%name`, `%name...` | the next operand; all remaining operands |
/// | `(%payload...)` | the remaining operands in brackets, or nothing if there are none |
/// | `$symbol`, `$label`, `$keyword`, `$number`, `$literal`, `$variant` | that attribute |
/// | `$field`, `$index` | a field of the first operand by name; a payload's field by number |
/// | `type`, `-> types` | the result types; the same, or nothing if there are none |
/// | `operand_type` | the first operand's type |
/// | `{region}`, `{else}` | a region; `else` and a region, or nothing if it only yields |
/// | `{carried}` | `(%parameter = %operand, ...)` for the region that follows |
/// | `{cases}`, `{arms}` | any number of regions, each after its keys or its pattern |
/// | `{kept}`, `{unchanged}` | the remaining operands at their indices in a payload; a list of fields |
/// | `{fastmath}` | `fastmath<flag,...>`, or nothing; it is the last attribute |
///
/// Anything else is written as it stands. Result types that are not written are inferred.
#[derive(Debug)]
pub struct Syntax(pub(super) Vec<Piece>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Space,
    Text(&'static str),
    Operand,
    Rest,
    Payload,
    Symbol,
    Label,
    Keyword,
    Number,
    Literal,
    Variant,
    Field,
    Index,
    Types,
    OptionalTypes,
    OperandType,
    Region,
    Else,
    Carried,
    Cases,
    Arms,
    Kept,
    Unchanged,
    FastMath,
}

const SPELLINGS: &[(&str, Piece)] = &[
    (" ", Piece::Space),
    ("(%payload...)", Piece::Payload),
    ("$symbol", Piece::Symbol),
    ("$label", Piece::Label),
    ("$keyword", Piece::Keyword),
    ("$number", Piece::Number),
    ("$literal", Piece::Literal),
    ("$variant", Piece::Variant),
    ("$field", Piece::Field),
    ("$index", Piece::Index),
    ("type", Piece::Types),
    ("-> types", Piece::OptionalTypes),
    ("operand_type", Piece::OperandType),
    ("{region}", Piece::Region),
    ("{else}", Piece::Else),
    ("{carried}", Piece::Carried),
    ("{cases}", Piece::Cases),
    ("{arms}", Piece::Arms),
    ("{fastmath}", Piece::FastMath),
    ("{kept}", Piece::Kept),
    ("{unchanged}", Piece::Unchanged),
];

impl Syntax {
    pub(crate) fn new(mut text: &'static str) -> Self {
        let word_end = |text: &str| text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
        let mut pieces = Vec::new();
        while !text.is_empty() {
            let (length, piece) = if let Some((spelling, piece)) = SPELLINGS.iter().find(|(s, _)| text.starts_with(s)) {
                (spelling.len(), *piece)
            } else if let Some(name) = text.strip_prefix('%') {
                let end = word_end(name);
                if name[end..].starts_with("...") { (end + 4, Piece::Rest) } else { (end + 1, Piece::Operand) }
            } else {
                let end = word_end(text).max(1);
                (end, Piece::Text(&text[..end]))
            };
            pieces.push(piece);
            text = &text[length..];
        }
        Self(pieces)
    }

    pub(super) fn has(&self, piece: Piece) -> bool {
        self.0.contains(&piece)
    }

    /// The name of the attribute that each piece stands for, in order.
    pub(super) fn attribute_names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Symbol => Some("symbol"),
            Piece::Label => Some("label"),
            Piece::Keyword => Some("predicate"),
            Piece::Number => Some("value"),
            Piece::Literal => Some("literal"),
            Piece::Variant => Some("variant"),
            Piece::Field | Piece::Index => Some("field"),
            Piece::Kept | Piece::Unchanged => Some("fields"),
            Piece::FastMath => Some("fastmath"),
            Piece::Cases => Some("cases"),
            Piece::Arms => Some("patterns"),
            _ => None,
        })
    }

    /// Checks that `op` has the operands, attributes and regions that this syntax writes.
    pub(crate) fn check(&self, op: &Op) -> VerifyResult {
        let mut attrs = op.attrs.iter();
        let mut regions = self.0.iter().filter(|piece| matches!(piece, Piece::Region | Piece::Else)).count();
        for name in self.attribute_names() {
            match (name, attrs.next()) {
                ("symbol", Some(Attr::Symbol(_)))
                | ("label", Some(Attr::Label(_)))
                | ("value", Some(Attr::Number(_)))
                | ("literal", Some(Attr::Literal(_)))
                | ("variant", Some(Attr::Variant(_)))
                | ("field", Some(Attr::Field(_)))
                | ("fields", Some(Attr::Fields(_))) => {}
                ("predicate", Some(Attr::Keyword(word))) if op.def.keywords.contains(word) => {}
                ("fastmath", None) => {}
                ("fastmath", Some(Attr::FastMath(flags)))
                    if !flags.is_empty() && flags.iter().all(|flag| Attr::FAST_MATH.contains(flag)) => {}
                ("cases", Some(Attr::Cases(cases))) => regions += cases.len(),
                ("patterns", Some(Attr::Patterns(patterns))) => regions += patterns.len(),
                _ => return Err(format!("its `{name}` attribute is missing or of the wrong kind")),
            }
        }
        if attrs.next().is_some() {
            return Err("it has too many attributes".into());
        }
        if op.regions.len() != regions {
            return Err(format!("expected {regions} region(s), found {}", op.regions.len()));
        }
        let fixed = self.0.iter().filter(|&&piece| piece == Piece::Operand).count();
        let is_variadic = [Piece::Rest, Piece::Payload, Piece::Carried, Piece::Kept].into_iter().any(|p| self.has(p));
        if op.operands.len() < fixed || (op.operands.len() > fixed && !is_variadic) {
            return Err(format!("expected {fixed} operand(s), found {}", op.operands.len()));
        }
        Ok(())
    }
}
