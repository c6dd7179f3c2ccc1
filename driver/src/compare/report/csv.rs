//! One record for each variant of each program. Each stands alone, with the machine and the flags.

use crate::compare::Results;
use indexmap::IndexSet;

fn format_optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A spreadsheet would run a field that starts like a formula.
fn escape_formula(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.into() }
}

pub fn format_csv(results: &Results) -> String {
    let (machine, experiment) = (&results.machine, &results.experiment);
    let axes: IndexSet<_> = results.list_rows().flat_map(|row| row.strategy.keys()).collect();
    let measure = experiment.metric.get_measure();
    let mut records = Vec::new();
    for program in &results.programs {
        for (row, comparison) in program.variants.iter().zip(program.compare(measure)) {
            let (time, counts) = (row.time.as_ref().map(|it| it.estimate), row.counts.as_ref());
            let cpu_time = row.cpu_time.as_ref().map(|it| it.estimate);
            let own_flags = experiment.flag_variants.iter().filter(|it| it.name == row.label).flat_map(|it| &it.flags);
            let command = experiment.commands.iter().find(|it| it.name == row.label);
            let mut record = vec![("program", program.name.clone()), ("variant", row.label.clone())];
            record.extend(axes.iter().map(|&axis| (axis.as_str(), format_optional(row.strategy.get(axis)))));
            record.extend([
                ("verdict", row.verdict.to_string()),
                ("detail", format_optional(row.detail.as_ref())),
                ("median_seconds", format_optional(time.map(|it| it.median))),
                ("low_seconds", format_optional(time.map(|it| it.low))),
                ("high_seconds", format_optional(time.map(|it| it.high))),
                ("confidence", format_optional(time.map(|it| it.confidence))),
                ("runs", format_optional(row.time.as_ref().map(|it| it.samples.len()))),
                ("ratio", format_optional(row.ratio)),
                ("peak_bytes", format_optional(row.peak_bytes)),
                ("code_bytes", format_optional(row.code_bytes)),
                ("compile_seconds", format_optional(row.compile_seconds)),
                ("allocations", format_optional(counts.map(|it| it.totals.allocations))),
                ("frees", format_optional(counts.map(|it| it.totals.frees))),
                ("reuses", format_optional(counts.map(|it| it.totals.reuses))),
                ("copies", format_optional(counts.map(|it| it.totals.copies))),
                ("increments", format_optional(counts.map(|it| it.totals.increments))),
                ("decrements", format_optional(counts.map(|it| it.totals.decrements))),
                ("peak_heap_bytes", format_optional(counts.map(|it| it.peak_bytes))),
                ("leaked", format_optional(counts.map(|it| it.leaked))),
                ("arguments", format_optional(program.arguments.as_ref().map(|it| it.join(" ")))),
                ("opt_level", experiment.opt_level.to_string()),
                ("flags", experiment.flags.iter().chain(own_flags).cloned().collect::<Vec<_>>().join(" ")),
                ("source_sha256", program.source_sha256.clone()),
                ("terrace", machine.terrace.clone()),
                ("llvm", machine.llvm.clone()),
                ("machine", format!("{}, {} cores, {}", machine.processor, machine.cores, machine.system)),
                ("version", results.version.to_string()),
                ("metric", format!("{:?}", experiment.metric).to_lowercase()),
                ("ratio_low", format_optional(comparison.interval.map(|it| it.low))),
                ("ratio_high", format_optional(comparison.interval.map(|it| it.high))),
                ("cpu_median_seconds", format_optional(cpu_time.map(|it| it.median))),
                ("cpu_low_seconds", format_optional(cpu_time.map(|it| it.low))),
                ("cpu_high_seconds", format_optional(cpu_time.map(|it| it.high))),
                ("instructions", format_optional(row.instructions)),
                ("same_code_as", format_optional(row.same_code_as.as_ref())),
                ("command", format_optional(command.map(|it| &it.command))),
                ("background_load", format_optional(program.background_load)),
                ("source_revision", format_optional(program.source_revision.as_ref())),
                ("terrace_revision", format_optional(machine.revision.as_ref())),
                ("executable", format_optional(machine.executable.as_ref())),
                ("extensions", machine.extensions.join(" ")),
            ]);
            records.push(record);
        }
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    let headings = records.first().map(|record| record.iter().map(|(heading, _)| escape_formula(heading)).collect());
    let values = records.iter().map(|record| record.iter().map(|(_, value)| escape_formula(value)).collect::<Vec<_>>());
    headings.into_iter().chain(values).for_each(|fields| writer.write_record(fields).expect("records have one length"));
    String::from_utf8(writer.into_inner().expect("memory can be written")).expect("the fields are UTF-8")
}
