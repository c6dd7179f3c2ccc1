//! The tools for working on the compiler. Their command lines are tested in tests/files/tools.

use crate::support::{read, terrace};
use terrace::analysis::Uniqueness;
use terrace::dialects::interpret::Interpreter;
use terrace::dialects::ops::{arith, list, rc};
use terrace::dialects::{Diagnostic, Module, Op};
use terrace::generate::generate;
use terrace::lowering::edit::roots;
use terrace::lowering::{Context, Level, Pass, Program, Rewrite, Toolkit, Transform};
use terrace::observers::{CheckEach, Verify};
use terrace::{FailingPass, Probe, Session, reduce};

/// The seeds of generated programs that end soon, without a crash.
fn good_seeds() -> impl Iterator<Item = u64> {
    (0..).filter(|&seed| Interpreter::new(&generate(&[seed])).with_fuel(20_000).run(&[""; 0]).is_ok())
}

fn program_of_2000_ops() -> Module {
    let seeds: Vec<_> = good_seeds().take(30).collect();
    (1..seeds.len()).map(|count| generate(&seeds[..count])).find(|module| reduce::size(module) >= 2000).unwrap()
}

fn with_pass(earlier: &str, pass: Pass) -> Session {
    let mut toolkit = Toolkit::default();
    toolkit.add_pass_after(earlier, pass);
    Session::new(toolkit)
}

/// Takes subtraction to be commutative.
fn swap_operands(module: &mut Module, _: &mut Context) -> Result<(), Diagnostic> {
    for func in module.funcs.values_mut() {
        func.body.walk_mut(&mut |op| {
            if op.is(&arith::SUBI) {
                op.operands.reverse();
            }
        });
    }
    Ok(())
}

/// Forgets that a cell may have several fields.
fn assume_one_field(module: &mut Module, _: &mut Context) -> Result<(), Diagnostic> {
    if module.funcs.values().any(|func| func.body.any(&mut |op| op.is(&rc::ALLOC) && op.operands.len() > 1)) {
        // This is a panic that prints no message, which matters when there are hundreds.
        std::panic::resume_unwind(Box::new("too many fields"));
    }
    Ok(())
}

#[track_caller]
fn assert_small(original: &Module, reduced: &Module) {
    eprintln!("{} ops became {}:\n{reduced}", reduce::size(original), reduce::size(reduced));
    assert!(reduce::size(reduced) < 30);
}

#[test]
fn a_miscompiling_pass_is_named_and_its_input_reduced() {
    let session = with_pass("leave-hl", Pass::optional("swap-operands", Level::Flow, "", swap_operands));
    let (module, mut probe) = (program_of_2000_ops(), Probe::new(&session));
    probe.limit_fuel_to(&module);
    let failing_pass = probe.bisect(&module, |limit| Ok(probe.difference(&module, Some(limit))?.is_some())).unwrap();
    assert!(matches!(failing_pass, Some(FailingPass::Optional(1, pass)) if pass.name == "swap-operands"));

    let reduced = reduce::reduce(module.clone(), |module| matches!(probe.difference(module, None), Ok(Some(_))));
    assert_small(&module, &reduced);
    assert!(Probe::new(&Session::new(Toolkit::default())).difference(&reduced, None).unwrap().is_none());
}

#[test]
fn a_panicking_pass_is_named_and_its_input_reduced() {
    let session = with_pass("explicit-memory", Pass::optional("assume-one-field", Level::Rc, "", assume_one_field));
    let (module, probe) = (program_of_2000_ops(), Probe::new(&session));
    let failing_pass = probe.bisect(&module, |limit| Ok(probe.crash(&module, Some(limit)).is_some())).unwrap();
    assert!(matches!(failing_pass, Some(FailingPass::Optional(_, pass)) if pass.name == "assume-one-field"));

    let crashes = |module: &Module| probe.crash(module, None).is_some_and(|it| it.message.contains("assume-one-field"));
    assert_small(&module, &reduce::reduce(module.clone(), crashes));
}

#[test]
fn a_faulty_required_pass_is_named() {
    let session = with_pass("leave-hl", Pass::required("swap-operands", Level::Flow, "", Transform::Ir(swap_operands)));
    let (module, mut probe) = (program_of_2000_ops(), Probe::new(&session));
    probe.limit_fuel_to(&module);
    let failing_pass = probe.bisect(&module, |limit| Ok(probe.difference(&module, Some(limit))?.is_some())).unwrap();
    assert!(
        matches!(failing_pass, Some(FailingPass::Required(Some(error))) if error.message.contains("`swap-operands`"))
    );
}

#[test]
fn every_bisect_limit_gives_a_correct_program() {
    // The programs take turns at the limits.
    for (first_limit, name) in ["rbtree", "qsort", "deriv"].into_iter().enumerate() {
        let (source, arguments) = (format!("bench/{name}/main.roc"), read(format!("bench/{name}/args-small")));
        for limit in (first_limit..).step_by(3) {
            let options = ["run", &source, "-O1", "--verify-each", "--opt-bisect-limit", &limit.to_string(), "--"];
            let ran = terrace(options.into_iter().chain(arguments.split_whitespace()));
            let is_last = !ran.stderr.contains("NOT running");
            assert!(limit > 0 || !is_last);
            assert_eq!(ran.ok(), read(format!("bench/{name}/expected-small")), "{name} with a limit of {limit}");
            if is_last {
                break;
            }
        }
    }
}

/// `TOOLBOX_PROGRAMS` sets how many generated programs a test tries.
fn some_seeds() -> impl Iterator<Item = u64> {
    good_seeds().take(std::env::var("TOOLBOX_PROGRAMS").map_or(30, |count| count.parse().unwrap()))
}

/// Puts a few optional passes, picked at random, after each required one, wherever the pipeline's rules accept them.
#[test]
fn every_pipeline_that_is_accepted_keeps_the_meaning() {
    let passes = Toolkit::default().passes;
    let (required, optional): (Vec<Pass>, Vec<_>) =
        passes.iter().filter(|it| it.level <= Level::Rc).partition(|it| it.is_required);
    for seed in some_seeds() {
        let (mut session, mut rng) = (Session::new(Toolkit::default()), fastrand::Rng::with_seed(seed));
        let (program, mut pipeline) = (Program::Ir(generate(&[seed])), "strategy{loops=rotated}".to_string());
        for pass in &required {
            pipeline += &format!(",lower{{to={} optional=false}}", pass.name);
            for _ in 0..optional.len() {
                let longer = format!("{pipeline},{}", rng.choice(&optional).unwrap().name);
                session.set_pipeline(&longer);
                if session.plan(&program).is_ok() {
                    pipeline = longer;
                }
            }
        }
        let mut check = CheckEach::new(Vec::new());
        check.forbids_copies = false;
        session.observers.extend([Box::new(Verify) as _, Box::new(check) as _]);
        session.set_pipeline(&pipeline);
        let outcome = session.lower(program, Level::Mlir);
        assert!(outcome.is_ok(), "seed {seed}, {pipeline}: {:?}", outcome.err());
    }
}

#[test]
fn clean_ups_keep_the_meaning_and_add_no_copy() {
    let alone = ["inline", "fold", "cases", "cse", "thread", "dce"].map(|part| format!("simplify{{all=false {part}}}"));
    let moves = "peephole,hoist-invariants,sink";
    let pipelines = [
        ("lower{to=leave-hl}", format!("{moves},{},{moves}", alone.join(","))),
        ("lower{to=flow}", format!("sink,{moves},simplify")),
    ];
    for seed in some_seeds() {
        for (before, pipeline) in &pipelines {
            let mut session = Session::new(Toolkit::default());
            session.set_pipeline(before);
            let program = session.run_pipeline(Program::Ir(generate(&[seed]))).unwrap();
            session.observers.extend([Box::new(Verify) as _, Box::new(CheckEach::new(Vec::new())) as _]);
            session.set_pipeline(pipeline);
            let outcome = session.run_pipeline(program);
            assert!(outcome.is_ok(), "seed {seed}, {pipeline}: {:?}", outcome.err());
        }
    }
}

/// The text after the pass `peephole` with only this rewrite, or the error.
fn rewritten(rewrite: Rewrite, text: &'static str) -> String {
    let mut session = Session::new(Toolkit::default());
    session.toolkit.rewrites = vec![rewrite];
    session.set_pipeline("peephole");
    let file = session.sources.add("input.mlir", text);
    let program = session.parse(file).unwrap();
    session.run_pipeline(program).map_or_else(|failure| failure.0[0].message.clone(), |program| program.to_string())
}

const SET_THEN_LENGTH: &str = "
    flow.func @f(%xs: list<i64>, %i: i64) -> i64 {
      %ys = list.set %xs[%i], %i : list<i64>
      %n = list.len %ys
      flow.return %n
    }";

#[test]
fn a_rewrite_cannot_keep_a_list_alive_across_its_update() {
    let rewrite = Rewrite::new("same-length", "", |r, op| {
        let [updated] = r.operands(op, &[&list::LEN])?;
        let [original, _, _] = r.defined_by(updated, &[&list::SET])?;
        Some(r.b.infer(Op::new(&list::LEN, [original])))
    });
    assert!(rewritten(rewrite, SET_THEN_LENGTH).contains("%n = list.len %ys"));
}

#[test]
fn a_rewrite_that_never_settles_is_named() {
    let rewrite =
        Rewrite::new("again", "", |r, op| r.operands::<1>(op, &[&list::LEN]).map(|it| r.b.infer(Op::new(op.def, it))));
    assert_eq!(rewritten(rewrite, SET_THEN_LENGTH), "internal error: the rewrite `again` never stops applying");
}

#[test]
fn what_is_called_unique_is_never_copied() {
    let mut unique_updates = 0;
    for seed in some_seeds() {
        let mut session = Session::new(Toolkit::default());
        let text = session.lower(Program::Ir(generate(&[seed])), Level::Rc).unwrap().to_string();
        // Reading the text assigns each op its own source location.
        let file = session.sources.add("rc.mlir", text);
        let program = session.parse(file).unwrap();
        let module = program.ir().unwrap();
        let (uniqueness, mut interpreter) = (Uniqueness::new(module, &roots(module)), Interpreter::new(module));
        interpreter.run(&[""; 0]).unwrap();
        let copying: Vec<_> =
            interpreter.heap().sites().filter(|(_, site)| site.items_copied > 0).map(|it| it.0).collect();
        for func in module.funcs.values() {
            func.body.walk(&mut |op| {
                if (op.is(&rc::UNIQUE) || op.is(&rc::RESERVE))
                    && uniqueness.sharing(func.name, op.operands[0]).is_none()
                {
                    assert!(!copying.contains(&op.loc), "seed {seed} copies in @{}", func.name);
                    unique_updates += 1;
                }
            });
        }
    }
    assert!(unique_updates > 0);
}

#[test]
fn the_reference_pages_are_current() {
    for (name, text) in terrace::reference::pages(&Toolkit::default()) {
        let is_current = read(format!("docs/reference/{name}")) == text;
        assert!(is_current, "docs/reference/{name} is stale; run `cargo run -- reference docs/reference`");
    }
}

#[test]
fn passes_that_the_quick_path_skips_exist_and_are_optional() {
    let toolkit = Toolkit::default();
    for name in terrace::lowering::quick_path::SKIPPED_PASSES {
        assert!(toolkit.pass(name).is_some_and(|pass| !pass.is_required), "{name}");
    }
}
