//! Generated programs pass, and fail when a pass is given a bug. `terrace fuzz` is the long run.

use crate::checking::edit_ops;
use crate::support::terrace;
use std::cell::Cell;
use terrace::dialects::ops::{arith, flow, hl, list, num, rc};
use terrace::dialects::{Attr, Module, Op, Pattern, Type};
use terrace::generate::{Fuzzer, Language, ROC_SEEDS, generate};
use terrace::lowering::{Context, Level, Pass, Toolkit};

#[test]
fn native_code_agrees_with_the_interpreter() {
    assert!(terrace(["fuzz", "--programs", "50", "--seed", "100"]).ok().contains("passed"));
}

#[test]
fn seeds_wrap_past_the_highest() {
    for kind in ["--batch=2", "--arrays", "--roc"] {
        let summary = terrace(["fuzz", "--no-native", "--programs=4", "--seed", &u64::MAX.to_string(), kind]).ok();
        let counts: Vec<u64> =
            summary.lines().next().unwrap().split(' ').filter_map(|word| word.parse().ok()).collect();
        let (passed_count, discarded_count) = (counts[0], counts[counts.len() - 1]);
        assert!(passed_count > 0 && passed_count + discarded_count == 4, "{summary}");
    }
}

#[test]
fn roc_programs_match_their_oracle() {
    let fuzzer = Fuzzer { batch_size: 10, ..Fuzzer::new(Toolkit::default()) };
    let statistics =
        fuzzer.run(ROC_SEEDS.take(60), |_| {}).unwrap_or_else(|it| panic!("{:?}: {}", it.seeds, it.report));
    assert!(statistics.roc_count > 45 && statistics.crash_count < 20);
}

#[test]
fn generated_programs_reach_every_pass_and_remark() {
    let (toolkit, mut unreached) = (Toolkit::default(), None::<Vec<String>>);
    // The default strategy makes sure that the programs with fixed seeds meet the passes that they are for.
    for (strategy, seeds) in [("default", 0..100), ("", 100..5000)] {
        let fuzzer =
            Fuzzer { strategy: strategy.into(), batch_size: 5, verifies: false, ..Fuzzer::new(toolkit.clone()) };
        let is_complete = Cell::new(false);
        let earlier = unreached.clone();
        let outcome = fuzzer.run(seeds.take_while(|_| !is_complete.get()), |statistics| {
            let mut items = statistics.coverage.find_unreached(&toolkit);
            items.retain(|item| earlier.as_ref().is_none_or(|earlier| earlier.contains(item)));
            is_complete.set(items.is_empty());
            unreached = Some(items);
        });
        let statistics = outcome.unwrap_or_else(|it| panic!("{:?} {}: {}", it.seeds, it.options, it.report));
        println!("{} programs", statistics.passed_count);
    }
    assert_eq!(unreached, Some(Vec::new()));
}

#[test]
fn reports_a_pass_that_changes_no_program() {
    let mut toolkit = Toolkit::default();
    toolkit.add_pass_after("leave-hl", Pass::optional("no-op", Level::Flow, "", |_, _| Ok(())));
    let statistics = Fuzzer::new(toolkit.clone()).run(0..5, |_| {}).unwrap();
    let unreached = statistics.coverage.find_unreached(&toolkit);
    assert!(unreached.contains(&"the pass `no-op`".into()) && !unreached.contains(&"the pass `leave-hl`".into()));
    assert!(unreached.iter().any(|item| item.starts_with("the remark at lowering/src/")), "{unreached:?}");
}

#[test]
fn a_seed_fixes_its_program() {
    assert_eq!(generate(&[7]).to_string(), generate(&[7]).to_string());
    assert_ne!(generate(&[7]).to_string().replace("p7", "p8"), generate(&[8]).to_string());
}

type PassResult = Result<(), terrace::dialects::Diagnostic>;

fn edit_all(module: &mut Module, mut edit: impl FnMut(Op) -> Vec<Op>) -> PassResult {
    module.funcs.values_mut().for_each(|func| edit_ops(&mut func.body, &mut edit));
    Ok(())
}

fn change_all(module: &mut Module, change: impl Fn(&mut Op)) -> PassResult {
    module.funcs.values_mut().for_each(|func| func.body.walk_mut(&mut |op| change(op)));
    Ok(())
}

fn change_patterns(module: &mut Module, change: fn(&mut Pattern)) -> PassResult {
    change_all(module, |op| {
        if let [Attr::Patterns(patterns)] = &mut op.attrs[..] {
            patterns.iter_mut().for_each(change);
        }
    })
}

/// Checks that running programs finds the bug, without help from the ownership checker, and reports its pass.
#[track_caller]
fn assert_bug_is_found(level: Level, adjacent_pass: &str, inject_bug: fn(&mut Module, &mut Context) -> PassResult) {
    find_injected_bug("f0", level, adjacent_pass, inject_bug);
}

/// Returns the report. To be quick, it tests only the `hl` programs that have a function named after `stem`.
#[track_caller]
fn find_injected_bug(
    stem: &str,
    level: Level,
    adjacent_pass: &str,
    inject_bug: fn(&mut Module, &mut Context) -> PassResult,
) -> String {
    let mut toolkit = Toolkit::default();
    // Patterns are gone once they are compiled, so their bugs go before that pass.
    let at =
        toolkit.passes.iter().position(|pass| pass.name == adjacent_pass).unwrap() + usize::from(level == Level::Rc);
    toolkit.passes.insert(at, Pass::optional("injected", level, "", inject_bug));
    let fuzzer = Fuzzer { strategy: "default".into(), verifies: false, ..Fuzzer::new(toolkit) };
    let seeds = (0..3000).filter(|&seed| {
        Language::from_seed(seed) == Language::Hl
            && generate(&[seed]).funcs.keys().any(|name| name.as_str().contains(stem))
    });
    let mismatch = fuzzer.run(seeds, |_| {}).err().expect("no program found the bug");
    println!("seed {:?}: {}", mismatch.seeds, mismatch.report.lines().next().unwrap());
    assert!(mismatch.report.contains("the pass `injected`"), "{}", mismatch.report);
    mismatch.report
}

#[test]
fn injected_bugs_in_reuse_are_caught() {
    // A token that no allocation takes is not freed.
    assert_bug_is_found(Level::Rc, "reuse-cells", |module, _| {
        edit_all(module, |op| if op.is(&rc::FREE) { vec![] } else { vec![op] })
    });
    // The first field is taken to be unchanged whenever the second is.
    assert_bug_is_found(Level::Rc, "reuse-cells", |module, _| {
        change_all(module, |op| {
            if let (true, [_, Attr::Fields(unchanged)]) = (op.def == &rc::REUSE, &mut op.attrs[..])
                && unchanged.first() == Some(&1)
            {
                unchanged.insert(0, 0);
            }
        })
    });
    // Opening a cell releases the last field that it should keep.
    assert_bug_is_found(Level::Rc, "reuse-cells", |module, _| {
        change_all(module, |op| {
            if let (true, [_, Attr::Fields(kept)]) = (op.is(&rc::OPEN) || op.is(&rc::SALVAGE), &mut op.attrs[..])
                && kept.pop().is_some()
            {
                op.operands.pop();
            }
        })
    });
}

/// Drops each `dropped` op that comes directly before an op for which `before` holds.
fn drop_before(module: &mut Module, dropped: &'static terrace::dialects::OpDef, before: fn(&Op) -> bool) -> PassResult {
    change_all(module, |op| {
        for region in &mut op.regions {
            if let Some(at) = region.ops.windows(2).position(|pair| pair[0].is(dropped) && before(&pair[1])) {
                region.ops.remove(at);
            }
        }
    })
}

#[test]
fn injected_bugs_in_count_insertion_are_caught() {
    // A value that is stored in a cell and used again gets no second reference.
    assert_bug_is_found(Level::Rc, "insert-counts", |module, _| {
        drop_before(module, &rc::INC, |next| next.is(&rc::ALLOC))
    });
    // What is live at an early exit is not released.
    assert_bug_is_found(Level::Rc, "insert-counts", |module, _| {
        drop_before(module, &rc::DEC, |next| next.target().is_some())
    });
    // A list that is still needed is updated in place.
    assert_bug_is_found(Level::Rc, "insert-counts", |module, _| {
        drop_before(module, &rc::INC, |next| next.is(&rc::UNIQUE))
    });
}

#[test]
fn injected_bugs_in_match_compilation_are_caught() {
    // Guards are not tested.
    assert_bug_is_found(Level::Flow, "compile-matches", |module, _| {
        edit_all(module, |op| if op.is(&hl::GUARD) { vec![] } else { vec![op] })
    });
    // A list pattern without a rest also fits longer lists.
    assert_bug_is_found(Level::Flow, "compile-matches", |module, _| {
        change_patterns(module, |pattern| {
            if let Pattern::List(_, rest @ None) = pattern {
                *rest = Some((Box::new(Pattern::Any), Vec::new()));
            }
        })
    });
    // Only the first alternative is tried.
    assert_bug_is_found(Level::Flow, "compile-matches", |module, _| {
        change_patterns(module, |pattern| {
            if let Pattern::Or(alternatives) = pattern {
                alternatives.truncate(1);
            }
        })
    });
}

#[test]
fn injected_stack_growth_is_caught() {
    // An op that may crash, after each call, keeps it from being a tail call.
    let report = find_injected_bug("iterate", Level::Rc, "insert-counts", |module, _| {
        for func in module.funcs.values_mut() {
            func.rewrite(|b, op| {
                let is_call = op.is(&flow::CALL);
                b.push(op);
                if is_call {
                    let zero = b.constant(0, Type::I64);
                    b.infer(Op::new(&num::ADD, [zero, zero]).with(Attr::Keyword("signed")));
                }
            });
        }
        Ok(())
    });
    assert!(report.contains("the stack depth grows"), "{report}");
}

#[test]
fn injected_memory_growth_is_caught() {
    // Each list gets room for the items of all the remaining calls.
    let report = find_injected_bug("iterate", Level::Rc, "insert-counts", |module, _| {
        for func in module.funcs.values_mut().filter(|func| func.name.as_str().contains("iterate")) {
            let Some(&call_count) = func.params().first().filter(|&&param| func.ty(param) == Type::I64) else {
                continue;
            };
            func.rewrite(|b, mut op| {
                if op.is(&list::WITH_CAPACITY) {
                    op.operands[0] = b.infer(Op::new(&arith::MULI, [op.operands[0], call_count]));
                }
                b.push(op);
            });
        }
        Ok(())
    });
    assert!(report.contains("the peak memory grows"), "{report}");
}
