//! The analyses that the loop passes use: effects, escape, induction variables, ranges, dependence and divergence.

use super::{Analysis, join};
use terrace_analysis::dependence::{IndependentNest, WritePattern};
use terrace_analysis::divergence::{Divergence, LaneShape, Variation};
use terrace_analysis::ranges::{GuardKind, RangeAnalysis};
use terrace_analysis::{
    AnalysisCache, CountedLoop, DefUse, EffectAnalysis, EffectSummary, EscapeAnalysis, TermBuilder, Traps,
};
use terrace_dialects::ops::{arith, flow, list, num};
use terrace_dialects::text::Names;
use terrace_dialects::{Block, Control, Func, Module, Op, Pattern, Role, Sources, Value};

pub(super) struct LoopReport<'a> {
    module: &'a Module,
    sources: &'a Sources,
    func: &'a Func,
    names: Names,
    terms: TermBuilder<'a>,
    effects: &'a EffectAnalysis,
    escapes: &'a EscapeAnalysis,
    lines: Vec<String>,
}

pub(super) fn show(
    analysis: Analysis,
    module: &Module,
    sources: &Sources,
    func: &Func,
    cache: &mut AnalysisCache,
) -> Vec<String> {
    let (effects, escapes) = (&*cache.get::<EffectAnalysis>(module), &*cache.get::<EscapeAnalysis>(module));
    // Terms are values, which must not be added to the module's own function.
    let mut scratch = Func { body: Block::default(), locals: func.locals.clone(), ..*func };
    let terms = TermBuilder::new(module, &mut scratch, DefUse::new(&func.body), effects.has_poison);
    let mut report =
        LoopReport { module, sources, func, names: Names::new(func), terms, effects, escapes, lines: Vec::new() };
    match analysis {
        Analysis::Effects => report.show_effects(),
        Analysis::Escape => report.show_escapes(),
        Analysis::Ranges => report.show_ranges_in(&func.body),
        Analysis::Induction => func.body.walk(&mut |op| report.show_induction(op)),
        Analysis::Divergence => func.body.walk(&mut |op| report.show_divergence(op)),
        _ => func.body.walk(&mut |op| report.show_dependence(op)),
    }
    report.lines
}

fn describe_effects(summary: &EffectSummary) -> String {
    match &summary.traps {
        Traps::Only(Pattern::Str(message)) => format!("{} (only with {message:?})", summary.effects),
        _ => summary.effects.to_string(),
    }
}

impl LoopReport<'_> {
    fn describe_op(&self, op: &Op) -> String {
        let callee = op.callee().map(|callee| format!(" @{callee}")).unwrap_or_default();
        let position = self.sources.position(op.loc).map(|at| format!(" at {}:{}", at.line, at.column));
        format!("{}{callee}{}", op.def.name, position.unwrap_or_default())
    }

    /// A term as an expression over the function's values. Past `depth` levels, the rest is elided.
    fn describe_term(&self, term: Value, depth: usize) -> String {
        let is_own = term.index() < self.func.locals.count();
        let Some(op) = self.terms.defs.get(term).filter(|op| !is_own || op.is(&arith::CONSTANT)) else {
            return self.names.value(term).to_string();
        };
        let operands = || op.operands.iter().map(|&operand| self.describe_term(operand, depth - 1));
        let symbols = [(&arith::ADDI, " + "), (&arith::SUBI, " - "), (&arith::MULI, " * "), (&arith::ANDI, " & ")];
        match symbols.iter().find(|(def, _)| op.is(def)) {
            _ if op.is(&arith::CONSTANT) && self.terms.ty(term).bit_width() == Some(1) => {
                (op.number() == 1).to_string()
            }
            _ if op.is(&arith::CONSTANT) => self.terms.ty(term).signed(op.number()).to_string(),
            _ if depth == 0 => "...".into(),
            _ if op.is(&num::FREEZE) => join(operands(), ""),
            _ if op.is(&list::LEN) => format!("len({})", join(operands(), "")),
            Some((_, symbol)) => format!("({})", join(operands(), symbol)),
            None if op.is(&arith::CMPI) => format!("{}({})", op.keyword(), join(operands(), ", ")),
            None => format!("{}({})", op.def.name.split('.').next_back().unwrap_or_default(), join(operands(), ", ")),
        }
    }

    fn describe(&self, term: Value) -> String {
        self.describe_term(term, 5)
    }

    fn show_effects(&mut self) {
        let effects = self.effects.within(self.module, &self.func.locals, &self.terms.defs);
        let mut lines = vec![format!("function: {}", describe_effects(self.effects.of_func(self.func.name)))];
        self.func.body.walk(&mut |op| {
            let is_listed = op.is_loop() || op.def.role == Role::Call;
            lines.extend(
                is_listed.then(|| format!("{}: {}", self.describe_op(op), describe_effects(&effects.summarize([op])))),
            );
        });
        self.lines = lines;
    }

    fn show_escapes(&mut self) {
        for &param in self
            .func
            .params()
            .iter()
            .filter(|&&it| self.func.locals.is_borrowed(it) && self.func.ty(it).item().is_some())
        {
            let verdict =
                if self.escapes.is_retained(self.func, param) { "may be retained" } else { "is never retained" };
            self.lines.push(format!("{} {verdict}", self.names.value(param)));
        }
    }

    fn show_induction(&mut self, op: &Op) {
        let description = if op.is(&flow::FOR) {
            let [limit, start] = [0, 1].map(|index| self.describe(op.operands[index]));
            format!("{} from {start} below {limit}, {}", self.names.value(op.regions[0].params[0]), op.keyword())
        } else if let Some(counted) = CountedLoop::new(op, &self.terms.defs) {
            let is_narrow = self.func.ty(counted.index).bit_width() <= Some(64);
            let trip_count = is_narrow.then(|| self.terms.trip_count(&counted, counted.start, counted.limit)[0]);
            let bound = if counted.has_single_exit { "" } else { "at most " };
            format!(
                "{} from {} {} {}, {}{}",
                self.names.value(counted.index),
                self.describe(counted.start),
                if counted.includes_limit { "through" } else { "below" },
                self.describe(counted.limit),
                if counted.is_signed { "signed" } else { "unsigned" },
                trip_count.map(|count| format!("; trip count {bound}{}", self.describe(count))).unwrap_or_default(),
            )
        } else if op.def.control == Control::Loop {
            "no induction variable".into()
        } else {
            return;
        };
        self.lines.push(format!("{}: {description}", self.describe_op(op)));
    }

    /// Shows each outermost loop of `block`.
    fn show_ranges_in(&mut self, block: &Block) {
        for op in &block.ops {
            if !op.is(&flow::LOOP) || !terrace_lowering::edit::is_small(op) {
                op.regions.iter().for_each(|region| self.show_ranges_in(region));
                continue;
            }
            let analysis = RangeAnalysis::new(op, &mut self.terms, self.escapes, &|_, _| false);
            let mut lines = vec![format!("{}:", self.describe_op(op))];
            let describe_condition = |condition| match self.terms.as_constant(condition) {
                Some(_) => String::new(),
                None => format!(" if {}", self.describe(condition)),
            };
            op.any(|inner| {
                for value in inner.region_params().chain(inner.results.iter().copied()) {
                    lines.extend(analysis.ranges.get(&value).filter(|_| !inner.is(&arith::CONSTANT)).map(|range| {
                        let (low, high, condition) =
                            (self.describe(range.low), self.describe(range.high), describe_condition(range.valid));
                        format!("  {} in {low} ..= {high}{condition}", self.names.value(value))
                    }));
                }
                lines.extend(analysis.checks.get(&inner.id()).map(|check| {
                    let condition =
                        if check.kind == GuardKind::Static { String::new() } else { describe_condition(check.guard) };
                    format!("  {} needs no check{condition}", self.describe_op(inner))
                }));
                false
            });
            self.lines.append(&mut lines);
        }
    }

    fn show_dependence(&mut self, op: &Op) {
        if !op.is(&flow::LOOP) {
            return;
        }
        let description = match IndependentNest::new(op, &mut self.terms) {
            Err(dependence) => dependence.describe(|value| self.names.value(value).to_string()),
            Ok(nest) => {
                let extents = nest.rows.iter().chain([&nest.columns]).map(|level| self.describe(level.trip_count));
                let writes = match nest.pattern {
                    WritePattern::Append => "append one item each".into(),
                    WritePattern::AppendRows => "fill one new row after another".into(),
                    WritePattern::Update { start, pitch } => {
                        format!("write at {} + row * {} + column", self.describe(start), self.describe(pitch))
                    }
                };
                format!("independent: {} iterations {writes}", join(extents, " by "))
            }
        };
        self.lines.push(format!("{}: {description}", self.describe_op(op)));
    }

    fn show_divergence(&mut self, op: &Op) {
        let Some(region) = op.regions.first().filter(|_| terrace_lowering::is_kernel(op)) else { return };
        let divergence = Divergence::new(
            region,
            &Variation::of_kernel_params(true),
            &self.func.locals,
            &self.terms.defs,
            &|_, _| None,
        );
        let mut lines = vec![format!("{}:", self.describe_op(op))];
        region.walk(&mut |inner| {
            lines.extend(divergence.is_divergent(inner).then(|| format!("  {} is divergent", self.describe_op(inner))));
            for value in inner.region_params().chain(inner.results.iter().copied()) {
                let Variation { by_row, lanes } = divergence.variation(value);
                let shape = match lanes {
                    LaneShape::Uniform if !by_row => continue,
                    LaneShape::Uniform => "uniform".into(),
                    LaneShape::Strided(stride) => format!("stride {stride}"),
                    LaneShape::Varying => "varying".into(),
                };
                lines.push(format!("  {}: {shape}{}", self.names.value(value), if by_row { ", by row" } else { "" }));
            }
        });
        self.lines.append(&mut lines);
    }
}
