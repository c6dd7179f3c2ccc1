//! Any text gets either a diagnostic or a module that verifies, and never a panic.

use crate::support::{compile_module, read_test_files};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use terrace_frontend::Entry;

fn check(source: &str) {
    if let Err(message) = compile_module("main.roc", source, Entry::Tests) {
        assert!(!message.contains("internal"), "{message}");
    }
}

/// Words, runs of blanks and single marks, which join back into the text.
fn pieces(text: &str) -> Vec<String> {
    let class = |character: char| (character.is_alphanumeric() || "_$".contains(character), character.is_whitespace());
    let characters: Vec<_> = text.chars().collect();
    characters.chunk_by(|&a, &b| class(a) == class(b) && class(a) != (false, false)).map(String::from_iter).collect()
}

fn kind(piece: &str) -> Option<[bool; 4]> {
    piece
        .chars()
        .next()
        .map(|first| [first.is_lowercase(), first.is_uppercase(), first.is_numeric(), first.is_whitespace()])
}

fn programs() -> Vec<Vec<String>> {
    read_test_files("language").iter().chain(&read_test_files("errors")).map(|(_, text)| pieces(text)).collect()
}

/// Expressions over a few names, of which a fair share are well typed.
fn expression() -> impl Strategy<Value = String> {
    let leaves = [
        "x",
        "y",
        "1",
        "2.U8",
        "\"s\"",
        "[]",
        "{}",
        "A",
        "Nil",
        "True",
        "T.Nil",
        "$v",
        "id",
        "R.{ a: 1 }",
        "...",
        "break",
    ];
    let forms = [
        "(|x| @)",
        "(|x, y| @)",
        "(@)(@)",
        "(@)(@, @)",
        "[@, @]",
        "(@, @)",
        "(@).0",
        "{ a: @ }",
        "{ a: @, b: @ }",
        "(@).a",
        "(@).?b",
        "{ ..@, a: @ }",
        "A(@)",
        "Ok(@)",
        "Err(@)",
        "Cons(@, @)",
        "T.Cons(@, @)",
        "(@ + @)",
        "(@ == @)",
        "(@ ?? @)",
        "(@)?",
        "(@).len()",
        "(@).map(@)",
        "(@).size()",
        "W.(@)",
        "Str.inspect(@)",
        "\"${@}\"",
        "(if (@) (@) else (@))",
        "(return @)",
        "id(@)",
        "{\ny = @\n(@)}",
        "{\nid = |x| @\n(@)}",
        "{\n$v = @\n(@)}",
        "{\nvar $v = @\n(@)}",
        "(for x in (@) { _ = @ })",
        "{\n{ a: x, ..y } = @\n(@)}",
        "{\ny : R\ny = @\n(@)}",
        "{\ny : [Nil, Cons(U8, T)]\ny = @\n(@)}",
        "(match (@) { A(x) => @, _ => @ })",
        "(match (@) { Cons(x, y) => @, Nil => @ })",
        "(match (@) { [x, .. as y] => @, [] => @ })",
        "(match (@) { Ok(x) => @ })",
    ];
    select(leaves.to_vec()).prop_map(str::to_owned).prop_recursive(4, 12, 2, move |inner| {
        (select(forms.to_vec()), [inner.clone(), inner.clone(), inner])
            .prop_map(|(form, parts)| parts.iter().fold(form.to_owned(), |text, part| text.replacen('@', part, 1)))
    })
}

const DECLARATIONS: &str = "
T := [Nil, Cons(U8, T)].{
    is_eq : _
    size = |_| 0.U8
}
R := { a : U8 ?? 1, b ?: T }
W := List(T)
id = |x| x
";

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn arbitrary_text(text in "(\\PC|[\\n\"'\\\\${}()|.0-9a-c =-]){0,40}") {
        check(&text);
    }

    #[test]
    fn programs_with_pieces_changed(
        mut pieces in select(programs()),
        changes in prop::collection::vec(any::<(Index, Index)>(), 1..3),
    ) {
        for (index, source) in changes {
            // A piece of the same kind keeps most programs parsing, so that they reach the checker.
            let index = index.index(pieces.len());
            let alike: Vec<_> = pieces.iter().filter(|piece| kind(piece) == kind(&pieces[index])).collect();
            pieces[index] = (*source.get(&alike)).clone();
        }
        check(&pieces.concat());
    }

    #[test]
    fn generated_expressions(body in expression(), x in expression(), y in expression()) {
        let function = format!("{DECLARATIONS}f = |x, y| {{\nvar $v = x\n({body})\n}}\n");
        check(&format!("{function}expect Str.inspect(|x, y| f(x, y)) == \"\""));
        check(&format!("{function}expect {{\nx = 1\ny = Nil\nStr.inspect(f({x}, {y})) == \"\"\n}}"));
    }
}
