//! Programs that the language rules out, each with its first error.

use crate::support::{compile_and_verify, compile_module};
use terrace_dialects::Sources;
use terrace_frontend::Entry;

/// Asserts that the first error of each source contains the text beside it.
fn assert_rejected(cases: &[(&str, &str)]) {
    let mismatches = cases.iter().filter_map(|(source, expected)| {
        let actual = compile_module("main.roc", source, Entry::Check).err().unwrap_or("no error".to_owned());
        (!actual.contains(expected)).then(|| format!("{source}\n  expected: {expected}\n  actual: {actual}\n"))
    });
    let report: String = mismatches.collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn rejects_invalid_syntax() {
    assert_rejected(&[
        ("x = 1->f(2)", "the left side of `->` must be the name of a var"),
        ("f = |a| { a->append(2) }", "`a` is not a var"),
        ("f = |var $a| { $a->List.append(2) }", "the right side of `->` must be a method call"),
        ("f = |var $a| { $a->len }", "the right side of `->` must be a method call"),
        ("f = |var $a| { $a->append(2).len() }", "no postfix form except one `?`"),
        ("f = || { var $a = [1]\n n = $a->len()\n n }", "must return a pair"),
        ("f = |r| r.$get()", "a method's name cannot start with `$`"),
        ("continue = 1", "expected a pattern, found `continue`"),
        ("f = |for!| 1", "expected a pattern, found `for!`"),
        ("f = |expect!| 1", "expected a pattern, found `expect!`"),
        ("x = 5_", "needs a digit on each side"),
        ("x = 5__0", "needs a digit on each side"),
        ("x = 0x_5", "needs a digit on each side"),
        ("x = \"a\u{202e}b\"", "bidirectional control character"),
        ("# a\u{2066}b", "bidirectional control character"),
        ("x = 1e39.F32", "does not fit in `F32`"),
        ("x = 1e309.F64", "does not fit in `F64`"),
    ]);
}

#[test]
fn rejects_invalid_scopes_and_control_flow() {
    assert_rejected(&[
        ("f = || { var $n = 1\n || $n }", "`$n` cannot be read inside another function"),
        ("f = |n| { T := [T].{ get = |_| n }\n T.T.get() }", "`T.get` belongs to a type, so it cannot capture `n`"),
        ("f = |n| { g = || n\n T := [T].{ get = |_| g() }\n 1 }", "cannot capture `n`"),
        ("f : a -> _\nf = |x| { T := [T(a)]\n T.T(x) }", "so it cannot leave that function"),
        ("f = || for _ in [1] { \"a\" }", "the body of a loop must be `{}`"),
        ("f = || while True { [1] }", "the body of a loop must be `{}`"),
        ("f = |var $n| match 1 { $n => 2 }", "cannot declare or assign the var `$n`"),
        ("f = || for var $n in [1] {}", "cannot declare or assign the var `$n`"),
        ("f = |(a, a)| a", "the name `a` appears twice"),
        ("f = |var $a| { ($a, $a) = (1, 2) }", "the name `$a` appears twice"),
        ("f = |r| { { $a } = r }", "`$a` is not a var"),
        ("f = || { expect return 1\n 2 }", "`return` cannot leave an `expect`"),
        ("f = || while True { expect break }", "`break` cannot leave an `expect`"),
        ("f = || while True { expect continue }", "`continue` cannot leave an `expect`"),
        ("f = |t| { expect t?\n Ok(1) }", "`?` cannot leave an `expect`"),
        ("f = |var $n| { expect { $n = 1\n True } }", "`$n` cannot be assigned inside an `expect`"),
        ("f = || { expect! True }", "`expect!` belongs at the top level"),
        ("f = || for _ in [1] { _ = || continue }", "`continue` is outside any loop of its function"),
        ("f : () -> {}\nf = || for! _ in [1].iter() {}", "an effectful function cannot be called"),
        ("f = || for _ in [1].iter().stream() {}", "`Stream` has no method `iter`"),
        ("f = || { r = { g: || r }\n r }", "`r` is defined in terms of itself"),
        ("f = || { var $a = [1]\n $a.len()\n {} }", "the value of this statement is not used"),
    ]);
}

#[test]
fn rejects_invalid_types() {
    assert_rejected(&[
        ("x = 4.is_even()", "`Dec` has no method `is_even`"),
        ("P := { x : I64 }\nf : { x : I64 } -> P\nf = |r| r", "this is not what the function returns"),
        ("P := { x : I64 }\nf : P -> { x : I64 }\nf = |p| p", "this is not what the function returns"),
        ("L := [On, Off]\nf : [On, Off] -> L\nf = |l| l", "this is not what the function returns"),
        ("L := [On, Off]\nE := [E([On, Off])]\nx = E.E(L.On)", "mismatched types"),
        ("L := [On, Off]\nf : () -> [On, Off]\nf = || On\nx : L\nx = f()", "is not the nominal type `L`"),
        ("R : { port : U16 ?? 80 }", "can have a default"),
        ("R := { inner : { port : U16 ?? 80 } }", "can have a default"),
        ("f = || { R := { port : U16 ?? 80 }\n 1 }", "can have a default"),
        ("R(a) := { n : a ?? 0 }", "does not match its annotation"),
        ("make = || { a: 1 }\nx : { a : U8, b ?: U8 }\nx = make()", "does not match its annotation"),
        ("D := [D].{ times : D, U8 -> D\n times = |d, _| d }\nx = D.D * 2.U8", "the two sides have different types"),
        ("T := [T].{ not = |t| t }\nx = !T.T", "the operand of `!` must be a `Bool`"),
        ("f = || { xs : List(a)\n xs = []\n xs }", "its annotation cannot introduce `a`"),
        ("f = || { t : [A, ..]\n t = A\n t }", "its annotation cannot introduce `..`"),
        ("xs : List(a) where [a.to_str : a -> Str]\nxs = []", "cannot have a `where` clause"),
        ("n = 5\na = U8.to_str(n)\nb = I64.to_str(n)", "argument 1 of `to_str` has the wrong type"),
        ("T := [T]\nx = { t: T.T } == { t: T.T }", "`T` has no method `is_eq`"),
        ("T := [T].{ is_eq : _ }\nx = Dict.single((T.T, 1), 1)", "`T` has no method `to_hash`"),
        ("T := [T]\nx = Json.to_str({ t: T.T })", "`T` has no method `encoder_for`"),
        ("f : a -> Bool\nf = |x| [x] == [x]", "does not say that `a` has `is_eq`"),
        ("f : [A, ..r] -> Bool\nf = |x| x == A", "does not say that `r` has `is_eq`"),
        ("f : Try(U8, _err) -> U8\nf = |t| match t { Ok(n) => n }", "is not exhaustive"),
        ("A := [A]\nB := [B].{ get : A -> U8\n get = |_| 1 }\nf : A -> U8\nf = |a| a.get()", "`A` has no method `get`"),
        ("f = |r| (r.id, r.get())\nx = f({ id: 1 })", "has no method `get`"),
        ("x : Try(Str, [])\nx = \"${\"a\"}\"", "does not match its annotation"),
        ("f = |n| \"${n}\"\nx = f(1.U8)", "only a `Str` can be interpolated"),
        (
            "T := [T].{ from_interpolation = |_| if True Err(InvalidInterpolation(\"no\")) else Ok(|_| T.T) }
            f : Str -> T\nf = |s| \"${s}\"",
            "`from_interpolation` rejects this literal",
        ),
    ]);
}

#[test]
fn rejects_tags_outside_a_union() {
    assert_rejected(&[
        ("f : () -> [A]\nf = || B", "this is not what the function returns"),
        ("f : () -> [A, ..]\nf = || B", "this is not what the function returns"),
        ("f : [A] -> U8\nf = |_| 1\nx = f(B)", "argument 1 of `f` has the wrong type"),
        ("f : (() -> [A]) -> U8\nf = |_| 1\nx = f(|| B)", "this is not what the function returns"),
        ("S(a) := { take : a -> U8 }\ns : S([A])\ns = { take: |A| 1 }\nx = (s.take)(B)", "has the wrong type"),
        ("f : Try(U8, [A]) -> Try(U8, [A, B])\nf = |t| t", "this is not what the function returns"),
        ("f : Try(U8, [A]) -> Try(U8, [B])\nf = |t| Ok(t?)", "does not fit the function's error type"),
        ("f : Try(U8, e) -> Try(U8, [B])\nf = |t| Ok(t?)", "does not fit the function's error type"),
        ("f = |t| Ok(t?)\nx : Try(U8, [B])\nx = f(Err(A))", "does not match its annotation"),
        ("f = || { t : [A]\n t = A\n [t, B] }", "this item differs"),
        ("f : [..r] -> [A(U8), ..r]\nf = |_| A(1)\na = A(Str.trim(\"a\"))\nx = f(a)", "two different payloads"),
        ("S := [A, B, ..]\nx = match S.A { A => 1, B => 2 }", "is not exhaustive"),
        ("S := [A, B, ..]\nf = |s| match s { A => 1, B => 2 }\nx = f(S.A)", "argument 1 of `f` has the wrong type"),
        ("S : [A, ..]", "only a nominal type's own union can end in `..`"),
        ("S := [A([B, ..])]", "only a nominal type's own union can end in `..`"),
        ("f : ([A, B], Bool) -> U8\nf = |pair| match pair { (_, True) => 1 }", "is not exhaustive"),
    ]);
}

#[test]
fn rejects_polymorphic_recursion() {
    let message = "changes its type variables";
    assert_rejected(&[
        ("f : a -> U8\nf = |x| f([x])", message),
        ("f : a, b -> U8\nf = |x, y| f(y, x)", message),
        ("f : a -> U8\nf = |x| g(x)\ng = |x| f(Some(x))", message),
        ("T(a) := [End, More(T(List(a)))]", message),
        ("T(a, b) := [End(a), More(U(b, a))]\nU(a, b) := [U(T(a, b))]", message),
    ]);
}

#[test]
fn rejects_underivable_traversals() {
    assert_rejected(&[
        ("T := [T(U8)].{ map : _ }", "it stores no value of a type parameter"),
        ("T(a, b) := (a, b).{ fold : _ }", "a full signature must select one"),
        ("T(a) := { make : () -> a }.{ iter : _ }", "inside a function"),
        ("L(a) : List(a)\nT(a) := [T(L(a))].{ map : _ }", "inside an alias"),
        ("T(a) := [T(a), ..].{ map : _ }", "inside an open row"),
        ("T(a) := [T(Dict(a, a))].{ fold : _ }", "inside two arguments"),
        ("U(a) := [U(a)]\nT(a) := [T(U(a))].{ fold : _ }", "`U` has no method `fold`"),
    ]);
}

#[test]
fn warns_of_a_discarded_var_update() {
    let mut sources = Sources::default();
    let file = sources.add("main.roc", "f = || { var $a = [1]\n $a.append(2)\n for n in [3] { $a.append(n) }\n $a }");
    let compiled = compile_and_verify(&mut sources, file, Entry::Check);
    let messages: Vec<_> = compiled.diagnostics.iter().map(|diagnostic| diagnostic.message.as_str()).collect();
    assert_eq!(messages, ["this call returns an updated `$a`, which is discarded"; 2]);
    assert!(compiled.module.is_some());
}
