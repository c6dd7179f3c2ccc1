use crate::support::eval_in;

/// Evaluates `main` in a new directory that also holds these files.
fn eval_with(main: &str, files: &[(&str, &str)]) -> Result<String, String> {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = directory.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    eval_in(directory.path().join("main.roc").to_str().unwrap(), main)
}

const STACK: (&str, &str) = (
    "Stack.roc",
    "Stack :: List(U8).{
         Frame := [Top]
         empty = Stack.([])
         push = |Stack.(items), n| Stack.(items.append(n))
         size = |Stack.(items)| items.len()
        }
        hidden = 1",
);

#[test]
fn imports_can_rename_and_expose() {
    let main = "import Stack as S exposing [push as add]
        import Stack.Frame
        main = (add(S.empty, 1).size(), Frame.Top, S.empty)";
    assert_eq!(eval_with(main, &[STACK]).unwrap(), "(1, Top, <opaque>)");
}

#[test]
fn hides_backing_type_and_helpers() {
    assert!(eval_with("import Stack\nmain = Stack.([])", &[STACK]).unwrap_err().contains("is opaque"));
    assert_eq!(eval_with("import Stack\nmain = Stack.hidden", &[STACK]).unwrap_err(), "`Stack` has no item `hidden`");
    assert_eq!(
        eval_with("main = Primitive.add(1, 2)", &[]).unwrap_err(),
        "no type or module is named `Primitive` here"
    );
}

#[test]
fn paths_start_from_the_importing_file() {
    let text = "import Words
        import ../Stack
        import /Stack as Again
        Text :: [].{ size = Again.size(Stack.empty) + Words.all.len() }";
    let words = "import \"words.txt\" as bytes : List(U8)\nWords :: [].{ all = bytes }";
    let files = [STACK, ("Util/Text.roc", text), ("Util/Words.roc", words), ("Util/words.txt", "é")];
    let main = "import Util/Text\nimport \"Util/words.txt\" as words : Str\nmain = (Text.size, words)";
    assert_eq!(eval_with(main, &files).unwrap(), "(2, \"é\")");
}

#[test]
fn imports_package_by_path() {
    let files = [
        ("lib/main.roc", "package [Greeting] {}\nimport Source/Hello as Greeting"),
        ("lib/Source/Hello.roc", "Hello :: [].{ text = \"hello\" }"),
        ("lib/Private.roc", "Private :: []"),
    ];
    let main =
        |module: &str| format!("app [main!] {{ lib: \"lib/main.roc\" }}\nimport lib.{module}\nmain = {module}.text");
    assert_eq!(eval_with(&main("Greeting"), &files).unwrap(), "\"hello\"");
    assert_eq!(eval_with(&main("Private"), &files).unwrap_err(), "the package `lib` does not expose `Private`");
}

#[test]
fn exposes_nested_type_from_package() {
    let files = [("lib/main.roc", "package [Stack.Frame] {}\nimport Stack"), ("lib/Stack.roc", STACK.1)];
    let main = |module: &str| format!("app [main!] {{ lib: \"lib/main.roc\" }}\nimport lib.{module}\nmain = Frame.Top");
    assert_eq!(eval_with(&main("Frame"), &files).unwrap(), "Top");
    assert_eq!(eval_with(&main("Stack"), &files).unwrap_err(), "the package `lib` does not expose `Stack`");
}

#[test]
fn rejects_invalid_imports() {
    let cycle = [("A.roc", "import B\nA :: []"), ("B.roc", "import A\nB :: []")];
    assert_eq!(eval_with("import A", &cycle).unwrap_err(), "importing `A` here makes a cycle");
    assert!(eval_with("import Absent", &[]).unwrap_err().starts_with("cannot read"));
    assert!(eval_with("import A", &[("A.roc", "x = 1")]).unwrap_err().ends_with("does not declare the type `A`"));
}

#[test]
fn rejects_imports_of_reserved_names() {
    let error = eval_with("import Stack exposing [Stack]", &[STACK]).unwrap_err();
    assert_eq!(error, "`exposing` names items inside `Stack`, not the type itself");
    for import in ["import Stack as List", "import Stack exposing [Frame as List]", "import List as Other"] {
        let error = eval_with(import, &[STACK, ("List.roc", "List :: []")]).unwrap_err();
        assert_eq!(error, "`List` is a built-in type, so a module or an import cannot have that name");
    }
}

#[test]
fn type_module_may_read_a_var_in_a_lambda() {
    let body = "var $n = 1\n named = || $n\n anonymous = [|| $n]\n $n = 2\n (named(), anonymous.map(|f| f()), $n)";
    let module = format!("Old :: [].{{ run = || {{ {body} }} }}");
    assert_eq!(eval_with("import Old\nmain = Old.run()", &[("Old.roc", &module)]).unwrap(), "(1.0, [1.0], 2.0)");
}

#[test]
fn package_root_sees_its_exposed_modules() {
    assert_eq!(eval_with("package [Stack] {}\nmain = Stack.empty.size()", &[STACK]).unwrap(), "0");
}

#[test]
fn imported_value_holds_a_generic_function() {
    let hooks = ("Hooks.roc", "Hooks :: [].{ all = { twice: |items| items.concat(items) } }");
    let main = "import Hooks\nmain = ((Hooks.all.twice)(\"ab\"), (Hooks.all.twice)([1.U8]))";
    assert_eq!(eval_with(main, &[hooks]).unwrap(), "(\"abab\", [1, 1])");
}

#[test]
fn exposes_items_through_alias_module() {
    let files = [STACK, ("Pile.roc", "import Stack\nPile : Stack.Stack")];
    let main = "import Pile exposing [empty, Frame.*]\nmain = (empty.size(), Frame.Top)";
    assert_eq!(eval_with(main, &files).unwrap(), "(0, Top)");
}
