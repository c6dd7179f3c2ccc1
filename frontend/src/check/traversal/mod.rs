//! The derived `fold`, `map`, `map_with_index` and `iter` of a nominal type, and their effectful forms.
//!
//! The declaration's syntax says where its elements are. From that, `source` writes the method in Roc, and the
//! result is checked and compiled like a written method. All of it has the source location of the request.

mod source;

use super::{Checker, DeclarationId, ScopeId, Source};
use crate::syntax::ast::{Annotation, Extension, Name, Statement, Type, TypeDeclaration, TypeForm, TypeKind};
use crate::syntax::parse_generated;
use terrace_dialects::{Diagnostic, Symbol};

#[derive(Clone, Copy, PartialEq)]
enum Traversal {
    Fold,
    ForEach,
    Map,
    MapWithIndex,
    Iter,
}

impl Traversal {
    fn from_name(name: Symbol) -> Option<Self> {
        Some(match name.as_str() {
            "fold" | "fold!" => Self::Fold,
            "for_each!" => Self::ForEach,
            "map" | "map!" => Self::Map,
            "map_with_index" | "map_with_index!" => Self::MapWithIndex,
            "iter" => Self::Iter,
            _ => return None,
        })
    }

    /// The index of the type parameter that `signature` names as the element type.
    fn find_selected_parameter(self, signature: &Type) -> Option<usize> {
        let TypeKind::Function { parameters, result, .. } = &signature.kind else { return None };
        let element = match (self, &parameters.last()?.kind, &result.kind) {
            (Self::Iter, _, TypeKind::Named(_, arguments)) => arguments.first()?,
            (Self::Fold, TypeKind::Function { parameters, .. }, _) => parameters.get(1)?,
            (_, TypeKind::Function { parameters, .. }, _) => parameters.first()?,
            _ => return None,
        };
        let (TypeKind::Named(_, arguments), TypeKind::Variable(element)) = (&parameters[0].kind, &element.kind) else {
            return None;
        };
        arguments.iter().position(|argument| is_variable(argument, *element))
    }
}

/// Where the elements are in a value.
enum Shape {
    /// It has none.
    Opaque,
    Element,
    /// It is the declared type again.
    Recursive,
    /// Another type, whose own method reaches the values of this shape.
    Container(Box<Shape>),
    /// The declared type, around a backing that patterns do not reach directly.
    Wrapper(Box<Shape>),
    Tuple(Vec<Shape>),
    /// An optional field, marked `true`, has the shape of the `Try` that reads it.
    Record(Vec<(Symbol, bool, Shape)>),
    Union(Vec<(Symbol, Vec<Shape>)>),
}

fn is_variable(ty: &Type, name: Symbol) -> bool {
    matches!(ty.kind, TypeKind::Variable(own) if own == name)
}

struct ShapeReader<'a> {
    declaration: &'a TypeDeclaration,
    element: Symbol,
    /// The path of each container.
    containers: Vec<&'a [Name]>,
}

impl<'a> ShapeReader<'a> {
    fn read_all(&mut self, types: &'a [Type]) -> Result<Vec<Shape>, &'static str> {
        types.iter().map(|ty| self.read_shape(ty)).collect()
    }

    /// The shape of `ty`, or else why its elements cannot be reached.
    fn read_shape(&mut self, ty: &'a Type) -> Result<Shape, &'static str> {
        let element = self.element;
        let has_elements = |ty: &Type| ty.contains(&|part| is_variable(part, element));
        Ok(match &ty.kind {
            _ if !has_elements(ty) => Shape::Opaque,
            TypeKind::Variable(_) | TypeKind::Inferred => Shape::Element,
            TypeKind::Function { .. } => return Err("its elements are inside a function"),
            TypeKind::Tuple(elements) => Shape::Tuple(self.read_all(elements)?),
            TypeKind::Record(fields, Extension::Closed) => {
                let mut shapes = Vec::new();
                for field in fields.iter().filter(|field| !field.is_padding()) {
                    let mut shape = self.read_shape(&field.ty)?;
                    if field.optional && has_elements(&field.ty) {
                        shape = Shape::Union(vec![("Ok".into(), vec![shape]), ("Err".into(), vec![Shape::Opaque])]);
                    }
                    shapes.push((field.name.text, field.optional, shape));
                }
                Shape::Record(shapes)
            }
            TypeKind::Union(tags, Extension::Closed) => Shape::Union(
                tags.iter().map(|(tag, payload)| Ok((tag.text, self.read_all(payload)?))).collect::<Result<_, _>>()?,
            ),
            TypeKind::Record(..) | TypeKind::Union(..) => return Err("its elements are inside an open row"),
            TypeKind::Named(path, arguments) => {
                let TypeDeclaration { name, parameters, .. } = self.declaration;
                let is_unchanged = arguments.len() == parameters.len()
                    && arguments
                        .iter()
                        .zip(parameters)
                        .all(|(argument, parameter)| is_variable(argument, parameter.text));
                match Vec::from_iter(arguments.iter().filter(|argument| has_elements(argument)))[..] {
                    _ if is_unchanged && matches!(&path[..], [only] if only.text == name.text) => Shape::Recursive,
                    [argument] => {
                        self.containers.push(path);
                        Shape::Container(Box::new(self.read_shape(argument)?))
                    }
                    _ => return Err("its elements are inside two arguments of one type"),
                }
            }
        })
    }
}

/// The index of the only parameter that the backing of `declaration` mentions.
fn find_stored_parameter(declaration: &TypeDeclaration) -> Result<usize, &'static str> {
    let is_stored =
        |index: &usize| declaration.body.contains(&|ty| is_variable(ty, declaration.parameters[*index].text));
    match Vec::from_iter((0..declaration.parameters.len()).filter(is_stored))[..] {
        [index] => Ok(index),
        [] => Err("it stores no value of a type parameter"),
        _ => Err("it stores values of several type parameters, so a full signature must select one"),
    }
}

impl<'a> Checker<'a> {
    /// Declares the method `name` of the type that owns `scope`, if the bodiless `annotation` asks for a traversal.
    /// Returns whether it does.
    pub(super) fn declare_traversal(
        &mut self,
        name: Name,
        annotation: &'a Annotation,
        scope: ScopeId,
        prefix: &str,
    ) -> bool {
        let (Some(traversal), Some(owner)) = (Traversal::from_name(name.text), self[scope].owner) else { return false };
        let Some(declaration) = self[owner].syntax else { return false };
        let is_inferred = matches!(annotation.ty.kind, TypeKind::Inferred);
        let selected =
            traversal.find_selected_parameter(&annotation.ty).filter(|&index| index < declaration.parameters.len());
        if !is_inferred && selected.is_none() {
            return false;
        }
        let text = selected.map_or_else(|| find_stored_parameter(declaration), Ok).and_then(|index| {
            let mut reader =
                ShapeReader { declaration, element: declaration.parameters[index].text, containers: Vec::new() };
            let shape = match reader.read_shape(&declaration.body)? {
                Shape::Opaque => return Err("it stores no value of that type parameter"),
                shape @ (Shape::Tuple(_) | Shape::Record(_) | Shape::Union(_)) => shape,
                shape => Shape::Wrapper(Box::new(shape)),
            };
            self[owner].traversed.extend(reader.containers.into_iter().map(|path| (name, path)));
            Ok(source::write_method(traversal, name.text.as_str(), &shape, declaration.parameters.len(), index))
        });
        let parsed = text.map_err(|reason| self.report_underivable(owner, name, reason));
        let statements = parsed.and_then(|text| parse_generated(&text, name.loc)).unwrap_or_else(|error| {
            self.report_error(error);
            parse_generated("method = ...", name.loc).expect("it is valid Roc")
        });
        let Statement::Define { annotation: generated, value, .. } = &self.trees.statements.alloc_extend(statements)[0]
        else {
            unreachable!("the text is one definition")
        };
        // The generated code sees these names whatever the module declares.
        let inner = self.new_scope(Some(scope), false);
        let library = ["Iter", "Traversal", "U64"].map(|name| Some((name, self.library_declaration(name)?)));
        self[inner]
            .types
            .extend(library.into_iter().flatten().chain([("DerivedSelf", owner)]).map(|(name, id)| (name.into(), id)));
        let annotation = if is_inferred { generated.as_ref() } else { Some(annotation) };
        let def =
            self.new_def(format!("{prefix}{}", name.text).into(), name.loc, inner, annotation, Source::Expr(value));
        self.add_value(scope, name, def);
        true
    }

    /// Reports each traversal of `id` whose elements are behind an alias.
    pub(super) fn check_traversed_types(&mut self, id: DeclarationId) {
        let outer = std::mem::replace(&mut self.env.scope, self.declarations[id.0 as usize].scope);
        for (method, path) in std::mem::take(&mut self[id].traversed) {
            if self.lookup_type(path).is_ok_and(|container| self[container].form == TypeForm::Alias) {
                self.report_error(self.report_underivable(id, method, "its elements are inside an alias"));
            }
        }
        self.env.scope = outer;
    }

    fn report_underivable(&self, owner: DeclarationId, method: Name, reason: &str) -> Diagnostic {
        Diagnostic::error(method.loc, format!("`{}` cannot derive `{}`: {reason}", self[owner].name, method.text))
    }
}
