//! The extension points that no example crate uses, and the errors of misusing them.

use terrace::analysis::layout::Packing;
use terrace::dialects::ops::{arith, hl};
use terrace::dialects::{Module, Op, Type, annotations};
use terrace::generate::Fuzzer;
use terrace::lowering::policy::{
    BorrowPolicy, CallSite, CallingConvention, InlinePolicy, LayoutPolicy, ParamMode, ResetReuse,
};
use terrace::lowering::{Choice, Context, Conversion, Level, Pass, Toolkit};
use terrace::{Session, dialects::Diagnostic};

/// It has a union of cells, one held in scalars, an update that can reuse a cell, and a call that is inlined.
const SOURCE: &str = "
hl.type @List = [Nil, Cons(i64, @List)]
hl.func @find_head(%list: @List) -> [None, Some(i64)] attributes {no_inline} {
  hl.match %list { Cons(%head, _) => {
    %some = hl.tag Some(%head) : [None, Some(i64)]
    hl.return %some
  } }
  hl.unreachable
}
hl.func @set_head(%list: @List, %head: i64) -> @List attributes {no_inline} {
  hl.match %list { Cons(_, %rest) => {
    %cons = hl.call @make_cons(%head, %rest) : @List
    hl.return %cons
  } }
  hl.unreachable
}
hl.func @make_cons(%head: i64, %rest: @List) -> @List {
  %cons = hl.tag Cons(%head, %rest) : @List
  hl.return %cons
}
hl.func @main(%arguments: list<str>) -> {} {
  %count = list.len %arguments
  %nil = hl.tag Nil : @List
  %list = hl.call @make_cons(%count, %nil) : @List
  %updated = hl.call @set_head(%list, %count) : @List
  %head = hl.call @find_head(%updated) : [None, Some(i64)]
  %unit = hl.record () : {}
  hl.return %unit
}";

fn lower_to_text(toolkit: &Toolkit, strategy: &str, level: Level) -> String {
    let mut session = Session::new(toolkit.clone());
    session.choose(strategy).unwrap();
    let file = session.sources.add("test.mlir", SOURCE);
    let program = session.parse(file).unwrap();
    let text = session.lower(program, level).unwrap().to_string();
    text.lines().filter(|line| !line.starts_with("module attributes")).collect()
}

#[test]
fn an_added_value_must_name_its_base() {
    let mut toolkit = Toolkit::default();
    toolkit.add_choice("layout", Choice { name: "unnamed", summary: "my layout" });
    toolkit.add_choice("layout", Choice { name: "named", summary: "as plain, for now" });
    let error = Session::new(toolkit.clone()).choose("layout=unnamed").unwrap_err();
    assert_eq!(error.0[0].message, "`layout=unnamed` does not name the built-in value that it extends");
    assert_eq!(lower_to_text(&toolkit, "layout=named", Level::Rc), lower_to_text(&toolkit, "layout=plain", Level::Rc));
}

#[test]
#[should_panic(expected = "the summary of `reuse=mine` must start with `as VALUE`")]
fn a_policy_that_no_pass_would_call_is_rejected() {
    Toolkit::default().add_reuse_policy(Choice { name: "mine", summary: "as off" }, &ResetReuse);
}

/// The most extreme answer to each question.
struct Extreme;

impl BorrowPolicy for Extreme {
    fn choose_modes(&self, module: &Module, _: &Context) -> Vec<Vec<ParamMode>> {
        module.funcs.values().map(|func| vec![ParamMode::Borrowed; func.params().len()]).collect()
    }
}

impl LayoutPolicy for Extreme {
    fn is_boxed(&self, _: &Module, _: Type) -> bool {
        true
    }
}

impl CallingConvention for Extreme {
    fn is_passed_in_memory(&self, _: Type, _: &Packing) -> bool {
        true
    }
}

impl InlinePolicy for Extreme {
    fn decide(&self, _: &CallSite) -> Option<&'static str> {
        None
    }
}

#[test]
fn policies_change_the_code_and_not_its_output() {
    let mut toolkit = Toolkit::default();
    toolkit.add_borrow_policy(Choice { name: "extreme", summary: "as fixpoint" }, &Extreme);
    toolkit.add_layout_policy(Choice { name: "extreme", summary: "as lean" }, &Extreme);
    toolkit.add_calling_convention(Choice { name: "extreme", summary: "as flat" }, &Extreme);
    for (axis, base) in [("ownership", "fixpoint"), ("layout", "lean"), ("aggregates", "flat")] {
        let lower = |value| lower_to_text(&toolkit, &format!("{axis}={value}"), Level::Mlir);
        assert!(lower("extreme") != lower(base), "{axis}");
    }
    let inlined = lower_to_text(&toolkit, "", Level::Flow);
    toolkit.inline_policy = &Extreme;
    assert!(lower_to_text(&toolkit, "", Level::Flow) != inlined);

    let fuzzer = Fuzzer { strategy: "ownership=extreme,layout=extreme".into(), batch_size: 5, ..Fuzzer::new(toolkit) };
    let statistics =
        fuzzer.run(0..40, |_| {}).unwrap_or_else(|it| panic!("{:?} {}: {}", it.seeds, it.options, it.report));
    assert!(statistics.passed_count > 30);
}

#[test]
fn passes_go_before_or_in_place_of_others() {
    let mut toolkit = Toolkit::default();
    assert!(lower_to_text(&toolkit, "", Level::Rc).contains("rc.reuse"));
    let mut annotating = toolkit.clone();
    let forbid_inlining = Pass::optional("forbid-inlining", Level::Flow, "", |module, _| {
        module.funcs.values_mut().for_each(|func| func.dictionary.insert(&annotations::NO_INLINE, []));
        Ok(())
    });
    annotating.add_pass_before("simplify", forbid_inlining);
    assert!(lower_to_text(&annotating, "", Level::Flow).contains("@make_cons"));
    toolkit.replace_pass("reuse-cells", Pass::optional("no-op", Level::Rc, "", |_, _| Ok(())));
    let text = lower_to_text(&toolkit, "", Level::Rc);
    assert!(!text.contains("@make_cons") && !text.contains("rc.reuse"), "{text}");
}

#[test]
fn a_failed_conversion_is_reported_at_its_op() {
    let convert = |conversion: Conversion| {
        let mut session = Session::new(Toolkit::default());
        let source = "hl.func @f(%x: i64) -> i64 {\n  %y = arith.addi %x, %x : i64\n  hl.return %y\n}";
        let file = session.sources.add("test.mlir", source);
        let mut module = session.parse(file).unwrap().ir().unwrap().clone();
        let Diagnostic { message, loc, .. } = conversion.apply(&mut module).unwrap_err();
        assert_eq!(session.sources.position(loc).unwrap().line, 2);
        message
    };
    let base = Conversion { is_legal: |op| !op.is(&arith::ADDI), convert_type: |ty| ty, patterns: &[] };
    let cyclic = Conversion {
        patterns: const { &[(&arith::ADDI, |b, op, _| Ok(vec![b.infer(Op::new(op.def, op.operands))]))] },
        ..base
    };
    let mistyped = Conversion {
        patterns: const { &[(&arith::ADDI, |b, _, _| Ok(vec![b.value(Op::new(&hl::RECORD, []), Type::UNIT)]))] },
        ..base
    };
    assert_eq!(convert(base), "cannot convert `arith.addi`: it is illegal, and has no pattern");
    assert_eq!(convert(cyclic), "cannot convert `arith.addi`: it is still illegal after 64 patterns");
    assert_eq!(convert(mistyped), "cannot convert `arith.addi`: its pattern returns the types [{}], not [i64]");
}
