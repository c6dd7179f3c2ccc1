//! Compares each variant with the reference, on any measure.

use super::Metric;
use super::results::{Measured, Row, Verdict};
use super::statistics::{Estimate, MIN_CONFIDENCE, Timing};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Measure {
    Time,
    Cpu,
    Instructions,
    Memory,
    Allocations,
    Reuses,
    Copies,
    Increments,
    Decrements,
    Code,
    Build,
}

impl Metric {
    pub fn get_measure(self) -> Measure {
        if self == Self::Instructions { Measure::Instructions } else { self.get_timed_measure() }
    }

    /// The measure that `precision` applies to.
    pub fn get_timed_measure(self) -> Measure {
        if self == Self::Cpu { Measure::Cpu } else { Measure::Time }
    }
}

impl Measure {
    pub fn get_name(self) -> String {
        if self == Self::Cpu { "CPU time".into() } else { format!("{self:?}") }
    }

    pub fn get_unit(self) -> &'static str {
        match self {
            Self::Time | Self::Cpu | Self::Build => "s",
            Self::Memory | Self::Code => "B",
            _ => "",
        }
    }

    pub fn get_timing(self, row: &Row) -> Option<&Timing> {
        match self {
            Self::Time => row.time.as_ref(),
            Self::Cpu => row.cpu_time.as_ref(),
            _ => None,
        }
    }

    pub fn get_value(self, row: &Row) -> Option<f64> {
        let totals = row.counts.as_ref().map(|counts| counts.totals);
        let count = match self {
            Self::Time | Self::Cpu => return self.get_timing(row).map(|timing| timing.estimate.median),
            Self::Build => return row.compile_seconds,
            Self::Instructions => row.instructions?,
            Self::Memory => row.peak_bytes?,
            Self::Allocations => totals?.allocations,
            Self::Reuses => totals?.reuses,
            Self::Copies => totals?.copies,
            Self::Increments => totals?.increments,
            Self::Decrements => totals?.decrements,
            Self::Code => row.code_bytes?,
        };
        Some(count as f64)
    }

    /// The relative difference that two measurements of one executable can have, for a measure that has no samples.
    fn get_tolerance(self) -> f64 {
        match self {
            // Start-up depends on the environment and the executable's path.
            Self::Instructions => 0.002,
            Self::Memory => 0.05,
            _ => 0.0,
        }
    }

    /// The ratio of `row` to `reference`, its interval, and the verdict.
    fn compare_rows(self, row: &Row, reference: &Row) -> Option<(Option<f64>, Option<Estimate>, Verdict)> {
        if let Some((timing, reference)) = self.get_timing(row).zip(self.get_timing(reference)) {
            let ratio = Estimate::from_pairs(&timing.samples, &reference.samples)?;
            let verdict = match ratio {
                _ if ratio.confidence < MIN_CONFIDENCE => Verdict::TooFewRuns,
                _ if ratio.low > 1.0 => Verdict::Slower,
                _ if ratio.high < 1.0 => Verdict::Faster,
                _ => Verdict::WithinNoise,
            };
            return Some((Some(ratio.median), Some(ratio), verdict));
        }
        let (value, reference) = (self.get_value(row)?, self.get_value(reference)?);
        let verdict = match self {
            Self::Build => Verdict::TooFewRuns,
            _ if value == reference => Verdict::Equal,
            _ if (value - reference).abs() <= self.get_tolerance() * reference => Verdict::WithinNoise,
            _ if value > reference => Verdict::More,
            _ => Verdict::Less,
        };
        Some(((reference > 0.0).then(|| value / reference).or((value == 0.0).then_some(1.0)), None, verdict))
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Comparison {
    pub value: Option<f64>,
    /// There is none if the reference has no value, or has zero.
    pub ratio: Option<f64>,
    /// Of the ratio, for a time.
    pub interval: Option<Estimate>,
    pub verdict: Verdict,
    pub rank: Option<Rank>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rank {
    /// No variant has a lower value.
    Lowest,
    /// Its difference from the lowest is not significant.
    Tied,
}

impl Measured {
    /// One for each variant.
    pub fn compare(&self, measure: Measure) -> Vec<Comparison> {
        let reference = &self.variants[0];
        let values = self
            .variants
            .iter()
            .filter(|row| row.detail.is_none())
            .filter_map(|row| Some((row, measure.get_value(row)?)));
        let lowest = values.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| row);
        let compare_row = |(index, row): (usize, &Row)| {
            let value = measure.get_value(row).filter(|_| row.detail.is_none());
            let compared = value.and_then(|_| measure.compare_rows(row, reference));
            let (mut ratio, mut interval, mut verdict) = compared.unwrap_or((None, None, Verdict::Measured));
            if row.detail.is_some() {
                verdict = row.verdict;
            } else if index == 0 {
                (interval, verdict) = (None, Verdict::Reference);
            } else if row.same_code_as.as_ref() == Some(&reference.label)
                && measure != Measure::Build
                && ratio == Some(1.0)
            {
                (interval, verdict) = (None, Verdict::SameCode);
            } else if measure == Measure::Time
                && row.cpu_time.is_none()
                && let Some(stored) = row.ratio
            {
                // Results from before paired runs keep their ratio of medians and their verdict.
                let widen = |it: Estimate| Estimate {
                    median: stored,
                    low: it.low.min(stored),
                    high: it.high.max(stored),
                    ..it
                };
                (ratio, interval, verdict) = (Some(stored), interval.map(widen), row.verdict);
            }
            let rank = value.and(lowest).and_then(|lowest| match measure.compare_rows(row, lowest)?.2 {
                Verdict::TooFewRuns => None,
                _ if std::ptr::eq(row, lowest) => Some(Rank::Lowest),
                Verdict::WithinNoise | Verdict::Equal => Some(Rank::Tied),
                // The median of paired ratios can favour a variant whose own median is not the lowest.
                Verdict::Faster => Some(Rank::Tied),
                _ => None,
            });
            Comparison { value, ratio, interval, verdict, rank }
        };
        self.variants.iter().enumerate().map(compare_row).collect()
    }

    /// Stores in each row its comparison on `metric`.
    pub fn assign_verdicts(&mut self, metric: Metric) {
        for (comparison, row) in self.compare(metric.get_measure()).into_iter().zip(&mut self.variants) {
            (row.ratio, row.ratio_interval, row.verdict) = (comparison.ratio, comparison.interval, comparison.verdict);
        }
    }
}
