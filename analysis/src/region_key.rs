//! Keys that are equal for two regions which differ only in names and source locations.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use terrace_dialects::{Attr, Block, Label, Locals, OpDef, Type, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Token {
    Op(&'static OpDef),
    Attr(Attr),
    Definition(Type),
    /// A value or label, by the order in which those first appear.
    Reference(usize),
    BlockStart,
    BlockEnd,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RegionKey(Vec<Token>);

struct Tokenizer<'a> {
    locals: &'a Locals,
    values: IndexSet<Value, FxBuildHasher>,
    labels: IndexSet<Label, FxBuildHasher>,
    tokens: Vec<Token>,
}

impl RegionKey {
    /// `captures` must have each value that `region` uses but does not define.
    pub fn new(region: &Block, captures: &[Value], locals: &Locals) -> Self {
        let (values, labels, tokens) = Default::default();
        let mut tokenizer = Tokenizer { locals, values, labels, tokens };
        tokenizer.add_definitions(captures);
        tokenizer.add_block(region);
        Self(tokenizer.tokens)
    }
}

impl Tokenizer<'_> {
    fn add_references(&mut self, values: &[Value]) {
        self.tokens.extend(values.iter().map(|&value| Token::Reference(self.values.insert_full(value).0)));
    }

    fn add_definitions(&mut self, values: &[Value]) {
        self.tokens.extend(values.iter().map(|&value| Token::Definition(self.locals.ty(value))));
        self.add_references(values);
    }

    fn add_block(&mut self, block: &Block) {
        self.tokens.push(Token::BlockStart);
        self.add_definitions(&block.params);
        for op in &block.ops {
            self.tokens.push(Token::Op(op.def));
            self.tokens.extend(op.attrs.iter().map(|attr| match *attr {
                Attr::Label(label) => Token::Reference(self.labels.insert_full(label).0),
                _ => Token::Attr(attr.clone()),
            }));
            self.add_references(&op.operands);
            self.add_definitions(&op.results);
            op.regions.iter().for_each(|region| self.add_block(region));
        }
        self.tokens.push(Token::BlockEnd);
    }
}
