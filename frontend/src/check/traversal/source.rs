//! Writes a derived traversal as Roc source. Its names start with `_`, so that none causes a warning.
//!
//! A recursive last part becomes a tail call, or the last operand of a constructor, and so needs no stack.

use super::{Shape, Traversal};

/// The annotation and the definition of the method `name`, for a type with `parameter_count` parameters whose
/// elements are the parameter at `element_index`.
pub fn write_method(
    traversal: Traversal,
    name: &str,
    shape: &Shape,
    parameter_count: usize,
    element_index: usize,
) -> String {
    let write_type = |element: &str| {
        let write_argument = |index| if index == element_index { element.to_owned() } else { format!("other_{index}") };
        format!("DerivedSelf({})", Vec::from_iter((0..parameter_count).map(write_argument)).join(", "))
    };
    let (old, new) = (write_type("old_element"), write_type("new_element"));
    let (bang, arrow) = if name.ends_with('!') { ("!", "=>") } else { ("", "->") };
    let mut writer = Writer { method: name, bang, name_count: 0 };
    let (signature, lambda) = match traversal {
        Traversal::Fold => (
            format!("{old}, fold_state, (fold_state, old_element {arrow} fold_state) {arrow} fold_state"),
            format!("|_value, _state, _step| {}", writer.write_fold(shape, "_value", Some("_state"))),
        ),
        Traversal::ForEach => (
            format!("{old}, (old_element => {{}}) => {{}}"),
            format!("|_value, _step| {}", writer.write_fold(shape, "_value", None)),
        ),
        Traversal::Map => (
            format!("{old}, (old_element {arrow} new_element) {arrow} {new}"),
            format!("|_value, _step| {}", writer.write_map(shape, "_value", Indexing::None)),
        ),
        Traversal::MapWithIndex => {
            let parameters = format!("{old}, (old_element, U64 {arrow} new_element)");
            let threaded = writer.write_map(shape, "_value", Indexing::Threaded("_index"));
            let last = writer.write_map(shape, "_value", Indexing::Last("_index"));
            let lambda = format!(
                "|_root, _transform| {{
                    _map_threaded{bang} : {parameters}, U64 {arrow} ({new}, U64)
                    _map_threaded{bang} = |_value, _step, _index| {threaded}
                    _map_last{bang} : {parameters}, U64 {arrow} {new}
                    _map_last{bang} = |_value, _step, _index| {last}
                    _map_last{bang}(_root, _transform, 0)
                }}"
            );
            (format!("{parameters} {arrow} {new}"), lambda)
        }
        Traversal::Iter => (
            format!("{old} -> Iter(old_element)"),
            format!("|_value| Traversal.defer(|| {})", writer.write_iter(shape, "_value")),
        ),
    };
    format!("method : {signature}\nmethod = {lambda}")
}

/// What a mapping does about indices. Each name holds the index of the value's first element.
#[derive(Clone, Copy)]
enum Indexing<'n> {
    None,
    /// It returns a pair of the mapped value and the index after it.
    Threaded(&'n str),
    /// No element follows, so it returns the mapped value alone.
    Last(&'n str),
}

/// The parts of a composite value, each with the expression that reads it.
type Parts<'s> = [(&'s Shape, String)];

/// Writes a composite value from the expressions for its parts.
type Constructor<'c> = &'c dyn Fn(&[String]) -> String;

fn write_block(statements: &str, result: &str) -> String {
    if statements.is_empty() { result.to_owned() } else { format!("{{\n{statements}{result}\n}}") }
}

fn write_tag(tag: &str, payload: &[String]) -> String {
    if payload.is_empty() { tag.to_owned() } else { format!("{tag}({})", payload.join(", ")) }
}

fn has_elements((shape, _): &(&Shape, String)) -> bool {
    !matches!(shape, Shape::Opaque)
}

struct Writer<'m> {
    method: &'m str,
    /// `!` for an effectful method.
    bang: &'static str,
    name_count: usize,
}

impl Writer<'_> {
    fn create_name(&mut self) -> String {
        self.name_count += 1;
        format!("_v{}", self.name_count)
    }

    /// Takes the composite `value` apart, and continues with what `write_case` makes of each form that it can have.
    fn write_cases(
        &mut self,
        shape: &Shape,
        value: &str,
        write_case: &dyn Fn(&mut Self, &Parts, Constructor) -> String,
    ) -> String {
        match shape {
            Shape::Wrapper(inner) => {
                let name = self.create_name();
                let body = write_case(self, &[(inner, name.clone())], &|parts| format!("DerivedSelf.({})", parts[0]));
                format!("match {value} {{ DerivedSelf.({name}) => {body} }}")
            }
            Shape::Tuple(shapes) => {
                let parts =
                    Vec::from_iter(shapes.iter().zip(0..).map(|(shape, index)| (shape, format!("{value}.{index}"))));
                write_case(self, &parts, &|parts| write_tag("", parts))
            }
            Shape::Record(fields) => {
                let parts = fields.iter().map(|(name, is_optional, shape)| {
                    (shape, format!("{value}.{}{name}", if *is_optional { "?" } else { "" }))
                });
                write_case(self, &Vec::from_iter(parts), &|parts| {
                    let fields = || fields.iter().zip(parts);
                    let required = fields().map(|((name, is_optional, _), part)| {
                        format!("{name}: {}, ", if *is_optional { "_" } else { part })
                    });
                    let optional = fields().filter(|((_, is_optional, _), _)| *is_optional);
                    optional.fold(format!("{{ {} }}", String::from_iter(required)), |record, ((name, ..), part)| {
                        format!("match ({record}, {part}) {{ (_record, Ok(_field)) => {{ .._record, {name}: _field }}, (_record, Err(_)) => _record }}")
                    })
                })
            }
            Shape::Union(tags) => {
                let mut arms = String::new();
                for (tag, shapes) in tags {
                    let names = Vec::from_iter(shapes.iter().map(|_| self.create_name()));
                    let (pattern, parts) = (write_tag(tag.as_str(), &names), Vec::from_iter(shapes.iter().zip(names)));
                    arms += &format!(
                        "{pattern} => {},\n",
                        write_case(self, &parts, &|parts| write_tag(tag.as_str(), parts))
                    );
                }
                format!("match {value} {{\n{arms}}}")
            }
            _ => unreachable!("the shape is not composite"),
        }
    }

    /// Passes `state` through each element of `value`. `for_each!` has no state.
    fn write_fold(&mut self, shape: &Shape, value: &str, state: Option<&str>) -> String {
        let (method, argument) = (self.method, state.map_or(String::new(), |state| format!("{state}, ")));
        match shape {
            Shape::Element => format!("_step({argument}{value})"),
            Shape::Container(inner) if !matches!(**inner, Shape::Element) => {
                let (inner_state, part) = (state.map(|_| self.create_name()), self.create_name());
                let body = self.write_fold(inner, &part, inner_state.as_deref());
                let parameters = Vec::from_iter(inner_state.into_iter().chain([part])).join(", ");
                format!("{value}.{method}({argument}|{parameters}| {body})")
            }
            Shape::Recursive | Shape::Container(_) => format!("{value}.{method}({argument}_step)"),
            _ => self.write_cases(shape, value, &|writer, parts, _| {
                let (mut statements, mut result) = (String::new(), state.unwrap_or("{}").to_owned());
                for (shape, part) in parts.iter().filter(|part| has_elements(part)) {
                    let name = writer.create_name();
                    statements += &format!("{name} = {result}\n");
                    result = writer.write_fold(shape, part, state.and(Some(&name)));
                }
                write_block(&statements, &result)
            }),
        }
    }

    fn write_map(&mut self, shape: &Shape, value: &str, indexing: Indexing) -> String {
        let (method, bang) = (self.method, self.bang);
        match (shape, indexing) {
            (Shape::Element, Indexing::None) => format!("_step({value})"),
            (Shape::Element, Indexing::Last(index)) => format!("_step({value}, {index})"),
            (Shape::Element, Indexing::Threaded(index)) => format!("(_step({value}, {index}), {index} + 1)"),
            (Shape::Recursive, Indexing::None) => format!("{value}.{method}(_step)"),
            (Shape::Recursive, Indexing::Last(index)) => format!("_map_last{bang}({value}, _step, {index})"),
            (Shape::Recursive, Indexing::Threaded(index)) => format!("_map_threaded{bang}({value}, _step, {index})"),
            (Shape::Container(inner), _) => self.write_container_map(inner, value, indexing),
            _ => self.write_cases(shape, value, &|writer, parts, construct| {
                writer.write_parts_map(parts, construct, indexing)
            }),
        }
    }

    fn write_container_map(&mut self, inner: &Shape, value: &str, indexing: Indexing) -> String {
        let (method, bang, [part, offset, mapped, next]) =
            (self.method, self.bang, [(); 4].map(|()| self.create_name()));
        match (inner, indexing) {
            (Shape::Element, Indexing::None) => format!("{value}.{method}(_step)"),
            (_, Indexing::None) => format!("{value}.{method}(|{part}| {})", self.write_map(inner, &part, indexing)),
            (Shape::Element, Indexing::Last(index)) => {
                format!("{value}.{method}(|{part}, {offset}| _step({part}, {index} + {offset}))")
            }
            (Shape::Element, Indexing::Threaded(index)) => {
                let mapping = self.write_container_map(inner, value, Indexing::Last(index));
                format!("({mapping}, {value}.fold({index}, |{offset}, _| {offset} + 1))")
            }
            // The parts may hold any number of elements each, so they are mapped into a list and then put back.
            (_, Indexing::Last(index) | Indexing::Threaded(index)) => {
                let (mapping, list) = (self.write_map(inner, &part, Indexing::Threaded(&offset)), self.create_name());
                let step = format!("|({list}, {offset}), {part}| Traversal.append_first({list}, {mapping})");
                let rebuilt = format!("{value}.map_with_index(|_, {offset}| Traversal.get({mapped}, {offset}))");
                let result = if let Indexing::Last(_) = indexing { rebuilt } else { format!("({rebuilt}, {next})") };
                write_block(&format!("({mapped}, {next}) = {value}.fold{bang}(([], {index}), {step})\n"), &result)
            }
        }
    }

    fn write_parts_map(&mut self, parts: &Parts, construct: Constructor, indexing: Indexing) -> String {
        let (mut statements, mut results, last) = (String::new(), Vec::new(), parts.iter().rposition(has_elements));
        let mut index =
            if let Indexing::Last(index) | Indexing::Threaded(index) = indexing { index } else { "" }.to_owned();
        for (position, (shape, part)) in parts.iter().enumerate() {
            let mapped = self.create_name();
            statements += &match indexing {
                _ if matches!(shape, Shape::Opaque) => format!("{mapped} = {part}\n"),
                Indexing::None => format!("{mapped} = {}\n", self.write_map(shape, part, indexing)),
                Indexing::Last(_) if Some(position) == last => {
                    format!("{mapped} = {}\n", self.write_map(shape, part, Indexing::Last(&index)))
                }
                _ => {
                    let mapping = self.write_map(shape, part, Indexing::Threaded(&index));
                    index = self.create_name();
                    format!("({mapped}, {index}) = {mapping}\n")
                }
            };
            results.push(mapped);
        }
        let result = construct(&results);
        write_block(
            &statements,
            &if let Indexing::Threaded(_) = indexing { format!("({result}, {index})") } else { result },
        )
    }

    fn write_iter(&mut self, shape: &Shape, value: &str) -> String {
        match shape {
            Shape::Element => format!("Iter.single({value})"),
            Shape::Container(inner) if !matches!(**inner, Shape::Element) => {
                let part = self.create_name();
                format!("Traversal.join_map({value}.iter(), |{part}| {})", self.write_iter(inner, &part))
            }
            Shape::Recursive | Shape::Container(_) => format!("{value}.iter()"),
            _ => self.write_cases(shape, value, &|writer, parts, _| {
                let iterators = parts
                    .iter()
                    .rev()
                    .filter(|part| has_elements(part))
                    .map(|(shape, part)| writer.write_iter(shape, part));
                iterators
                    .reduce(|back, front| format!("Iter.concat({front}, {back})"))
                    .unwrap_or("Iter.empty()".to_owned())
            }),
        }
    }
}
