//! Name resolution and type inference, in one pass over the syntax tree.
//!
//! Inference is Hindley-Milner with levels. A method call on a type that is still unknown waits as
//! a constraint on that type's variable. Definitions without a full annotation are checked when
//! first used, which finds their recursive groups on the way. The library is read and checked only
//! as far as a program needs it.

mod annotation;
mod block;
mod call;
mod codec;
mod coverage;
mod declaration;
mod definition;
mod entry;
mod expression;
mod generalize;
mod guard;
mod host_types;
mod mapping;
mod modules;
mod packages;
mod path;
mod pattern;
mod platform;
mod polarity;
mod print_type;
mod propagation;
mod record;
mod recursion;
mod renamed;
mod report;
mod scope;
mod solve;
mod traversal;
mod types;
mod unify;

pub use declaration::{Builtin, Declaration};
pub use definition::{Body, Def, Source};
pub use host_types::OrderedField;
pub use types::{Copies, Effect, Entry, GENERIC, Node, Presence, RowKind, TypeId, Types, VarKind};

use crate::PackageStore;
use crate::syntax::ast;
use crate::typed::{Expr, ExprKind, Literal};
use generalize::Pending;
use modules::Modules;
use rustc_hash::FxHashSet;
use scope::{Env, Frame, Local, Scope};
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use terrace_dialects::{Diagnostic, Loc, Sources, Symbol};
use typed_arena::Arena;
use types::{ClosedBy, Constraint, ConstraintKind};

/// Declares an index into one of the checker's tables.
macro_rules! ids {
    ($($id:ident => $table:ident: $item:ty,)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(u32);

        impl<'a> Index<$id> for Checker<'a> {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Checker<'_> {
            fn index_mut(&mut self, id: $id) -> &mut Self::Output {
                &mut self.$table[id.0 as usize]
            }
        }
    )*};
}

ids! {
    DefId => defs: Def<'a>,
    DeclarationId => declarations: Declaration<'a>,
    LocalId => locals: Local,
    ScopeId => scopes: Scope<'a>,
}

/// Owns the syntax trees that a checker reads.
#[derive(Default)]
pub struct Trees {
    files: Arena<ast::File>,
    expressions: Arena<ast::Expr>,
    statements: Arena<ast::Statement>,
}

pub struct Checker<'a> {
    pub sources: &'a mut Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub types: Types,
    /// The top-level values of the program's own modules, which are evaluated at compile time.
    pub values: Vec<DefId>,
    /// The top-level `expect`s of the program's own modules.
    pub tests: Vec<DefId>,
    /// Whether a pure test that fails returns [`OMITTED_REPORT`](crate::OMITTED_REPORT) instead of its values.
    pub omits_test_reports: bool,
    /// The methods named `to_inspect` that `Str.inspect` ignores.
    pub unusable_inspectors: FxHashSet<DefId>,
    /// The literals in the program's own modules whose types were not built-in at once.
    literals: Vec<(Literal, TypeId, Loc)>,
    /// The first module's `main!`, at the type that the platform calls it with.
    pub main: Option<Expr>,
    /// The platform that the first module is, or that it names if it is an app.
    pub platform: Option<platform::Platform>,
    store: &'a dyn PackageStore,
    trees: &'a Trees,
    defs: Vec<Def<'a>>,
    declarations: Vec<Declaration<'a>>,
    locals: Vec<Local>,
    scopes: Vec<Scope<'a>>,
    modules: Modules<'a>,
    flows: recursion::Flows,
    /// The end of each row that inference closes.
    closed: TypeId,
    /// The end of each closed row that an annotation or a declaration writes.
    written_closed: TypeId,
    error: TypeId,
    /// The nominal types whose backing has been checked for a derived method.
    derived: FxHashSet<(DeclarationId, Symbol)>,

    /// How many generalisable definitions enclose the code being checked.
    level: u32,
    /// Whether the types come from checked code that is being specialised.
    is_isolated: bool,
    env: Env,
    frames: Vec<Frame>,
    in_progress: Vec<definition::Progress>,
    pending: Pending,
    /// Constraints whose receiver has just become known.
    queue: Vec<(TypeId, Constraint)>,
}

impl<'a> Checker<'a> {
    pub fn new(sources: &'a mut Sources, trees: &'a Trees, store: &'a dyn PackageStore) -> Self {
        let mut types = Types::default();
        Self {
            sources,
            diagnostics: Vec::new(),
            closed: types.add(Node::Closed(ClosedBy::Inference)),
            written_closed: types.add(Node::Closed(ClosedBy::Annotation)),
            error: types.add(Node::Error),
            types,
            values: Vec::new(),
            tests: Vec::new(),
            omits_test_reports: false,
            unusable_inspectors: FxHashSet::default(),
            literals: Vec::new(),
            main: None,
            platform: None,
            store,
            trees,
            defs: Vec::new(),
            declarations: Vec::new(),
            locals: Vec::new(),
            scopes: Vec::new(),
            modules: Modules::default(),
            flows: recursion::Flows::default(),
            derived: FxHashSet::default(),
            level: 0,
            is_isolated: false,
            env: Env::default(),
            frames: Vec::new(),
            in_progress: Vec::new(),
            pending: Pending::default(),
            queue: Vec::new(),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn fresh(&mut self) -> TypeId {
        self.types.var(self.level, VarKind::Any)
    }

    fn fresh_types(&mut self, count: usize) -> Vec<TypeId> {
        (0..count).map(|_| self.fresh()).collect()
    }

    /// One of the library's types.
    pub fn library_type(&mut self, name: &'static str, arguments: &[TypeId]) -> TypeId {
        match self.library_declaration(name) {
            Some(id) => self.nominal(id, arguments),
            None => {
                self.report_error(Diagnostic::error(Loc::UNKNOWN, format!("internal error: the library has no {name}")))
            }
        }
    }

    /// A nominal type. Nothing changes one without arguments, so all of its uses share a node.
    fn nominal(&mut self, id: DeclarationId, arguments: &[TypeId]) -> TypeId {
        if let Some(shared) = self[id].shared {
            return shared;
        }
        let arguments: Rc<[_]> = arguments.iter().copied().chain(self[id].implicit_arguments()).collect();
        let ty = self.types.add(Node::Nominal(id, arguments.clone()));
        self[id].shared = arguments.is_empty().then_some(ty);
        ty
    }

    fn bool(&mut self) -> TypeId {
        self.library_type("Bool", &[])
    }

    fn str(&mut self) -> TypeId {
        self.library_type("Str", &[])
    }

    fn unit(&mut self) -> TypeId {
        self.types.row(RowKind::Record, Vec::new(), self.closed)
    }

    pub fn function(&mut self, parameters: &[TypeId], result: TypeId) -> TypeId {
        self.types.add(Node::Function(parameters.into(), result, Effect::Unknown))
    }

    pub fn closed_row(&mut self, kind: RowKind, entries: Vec<Entry>) -> TypeId {
        self.types.row(kind, entries, self.closed)
    }

    /// Reports an error, and returns the type that keeps it from causing others.
    fn report_error(&mut self, diagnostic: Diagnostic) -> TypeId {
        self.diagnostics.push(diagnostic);
        self.error
    }

    fn report_erroneous_expr(&mut self, diagnostic: Diagnostic) -> Expr {
        Expr { kind: ExprKind::Error, loc: diagnostic.loc, ty: self.report_error(diagnostic) }
    }

    fn warn(&mut self, diagnostic: Diagnostic) {
        if !self.in_library() {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Reports each name that an earlier one repeats, and returns whether there was none.
    fn check_distinct(&mut self, what: &str, names: impl IntoIterator<Item = ast::Name>) -> bool {
        let mut names: Vec<_> = names.into_iter().filter(|name| name.text.as_str() != "_").collect();
        names.sort_by_key(|name| name.text);
        let before = self.diagnostics.len();
        for pair in names.windows(2).filter(|pair| pair[0].text == pair[1].text) {
            let error = Diagnostic::error(pair[1].loc, format!("the {what} `{}` appears twice", pair[1].text));
            self.report_error(error.with_label(pair[0].loc, "first here"));
        }
        self.diagnostics.len() == before
    }
}
