//! Part of fusion: a fold over a table's rows joined end to end becomes a fold over each row in turn.

use crate::Context;
use crate::edit::{Substitution, count_uses};
use terrace_analysis::DefUse;
use terrace_dialects::ops::{arith, flow, list};
use terrace_dialects::{Attr, Builder, Func, Module, Op, Type, Value};

pub(super) fn rewrite(func: &mut Func, module: &Module, cx: &mut Context) {
    let (uses, defs, name) = (count_uses(func), DefUse::new(&func.body), func.name);
    let mut substitution = Substitution::default();
    func.rewrite(|b, op| {
        let is_fold = op.is(&flow::FOLD) && module.is_trivial(b.ty(op.result())) && uses[op.operands[0].index()] == 1;
        let joins = |last: &mut Op| is_fold && last.results[..] == op.operands[..1] && is_join(last, &defs);
        match b.ops().pop_if(joins) {
            Some(join) => {
                cx.taken("fusion", name, op.loc, "it reads the rows where they are, and they are never joined");
                fold_rows(b, join.operands[0], op, &mut substitution);
            }
            None => b.push(op),
        }
    });
    substitution.apply(&mut func.body);
}

/// Whether `op` is a fold that adds each row to a list which starts empty.
fn is_join(op: &Op, defs: &DefUse) -> bool {
    let is_empty = |first: &Op| first.is(&list::WITH_CAPACITY) || (first.is(&list::OF) && first.operands.is_empty());
    op.is(&flow::FOLD)
        && defs.get(op.operands[1]).is_some_and(is_empty)
        && matches!(&op.regions[0].ops[..], [concat, end] if concat.is(&list::CONCAT)
            && concat.operands[..] == op.regions[0].params[..2]
            && end.is(&flow::YIELD)
            && end.operands == concat.results)
}

/// The outer fold carries the inner one's state, and how many items the earlier rows had.
fn fold_rows(b: &mut Builder, table: Value, mut fold: Op, substitution: &mut Substitution) {
    let (state, row_type, result) = (b.ty(fold.result()), b.ty(fold.operands[0]), fold.result());
    let (pair, zero) = (Type::tuple([state, Type::I64]), b.constant(0, Type::I64));
    let field = |pair: Value, at: u32| Op::new(&flow::GET, [pair]).with(Attr::Field(at));
    let first = b.value(Op::new(&flow::RECORD, [fold.operands[1], zero]), pair);
    let params = [pair, row_type, Type::I64].map(|ty| b.locals.value(ty));
    let outer = b.block(params, |b| {
        let (so_far, skipped) = (b.value(field(params[0], 0), state), b.value(field(params[0], 1), Type::I64));
        let (mut inner, column, index) = (fold.regions.remove(0), b.locals.value(Type::I64), b.locals.value(Type::I64));
        substitution.insert(std::mem::replace(&mut inner.params[2], column), index);
        inner.ops.insert(0, Op::new(&arith::ADDI, [skipped, column]).with_results([index]).at(b.loc));
        let next = b.value(Op::new(&flow::FOLD, [params[1], so_far]).with_regions([inner]), state);
        let length = b.infer(Op::new(&list::LEN, [params[1]]));
        let passed = b.infer(Op::new(&arith::ADDI, [skipped, length]));
        let next = b.value(Op::new(&flow::RECORD, [next, passed]), pair);
        b.push(Op::new(&flow::YIELD, [next]));
    });
    let last = b.value(Op::new(&flow::FOLD, [table, first]).with_regions([outer]), pair);
    b.push(field(last, 0).with_results([result]));
}
