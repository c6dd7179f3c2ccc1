//! Medians and ratios of samples, with intervals that assume nothing about how the samples are distributed.

use serde::{Deserialize, Serialize};

const TARGET_CONFIDENCE: f64 = 0.95;
/// With less than this, no difference is significant. Five runs are the fewest that reach it.
pub const MIN_CONFIDENCE: f64 = 0.9;
/// The resolution of CPU time, which keeps a ratio finite.
const MIN_SAMPLE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub median: f64,
    pub low: f64,
    pub high: f64,
    /// The probability that the interval holds the true median. It is under 0.95 with fewer than six samples.
    pub confidence: f64,
}

impl Estimate {
    /// The median, with the interval of the sign test. There must be at least one sample.
    fn from_samples(mut sorted: Vec<f64>) -> Self {
        let count = sorted.len();
        sorted.sort_by(f64::total_cmp);
        // The number of samples below the true median is binomial. Logarithms keep large counts from underflowing.
        let mut log_probability = count as f64 * 0.5f64.ln();
        let (mut trimmed, mut confidence) = (0, 1.0 - 2.0 * log_probability.exp());
        loop {
            log_probability += ((count - trimmed) as f64 / (trimmed + 1) as f64).ln();
            let narrower = confidence - 2.0 * log_probability.exp();
            if narrower < TARGET_CONFIDENCE {
                break;
            }
            (trimmed, confidence) = (trimmed + 1, narrower);
        }
        let median = sorted[(count - 1) / 2].midpoint(sorted[count / 2]);
        Self { median, low: sorted[trimmed], high: sorted[count - 1 - trimmed], confidence }
    }

    /// The median of the ratios of samples from the same round. Pairing cancels noise that lasts as long as a round.
    pub fn from_pairs(samples: &[f64], reference: &[f64]) -> Option<Self> {
        let ratios: Vec<_> =
            samples.iter().zip(reference).map(|(a, b)| a.max(MIN_SAMPLE) / b.max(MIN_SAMPLE)).collect();
        (!ratios.is_empty()).then(|| Self::from_samples(ratios))
    }

    /// How far the farther end of the interval is from the median, in percent.
    pub fn get_error_percent(&self) -> f64 {
        100.0 * (self.high - self.median).max(self.median - self.low) / self.median
    }

    pub fn has_precision(&self, percent: f64) -> bool {
        self.confidence >= TARGET_CONFIDENCE && self.get_error_percent() <= percent
    }
}

/// In seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    #[serde(flatten)]
    pub estimate: Estimate,
    /// One for each round.
    pub samples: Vec<f64>,
}

impl Timing {
    pub fn from_samples(samples: Vec<f64>) -> Option<Self> {
        (!samples.is_empty()).then(|| Self { estimate: Estimate::from_samples(samples.clone()), samples })
    }
}

#[cfg(test)]
mod tests {
    use super::Estimate;

    fn estimate_range(count: u32) -> Estimate {
        Estimate::from_samples((1..=count).rev().map(f64::from).collect())
    }

    #[test]
    fn intervals_are_those_of_the_sign_test() {
        for (count, low, high, confidence) in
            [(1, 1., 1., 0.), (5, 1., 5., 0.9375), (10, 2., 9., 0.9785), (20, 6., 15., 0.9586), (100, 40., 61., 0.9648)]
        {
            let estimate = estimate_range(count);
            assert_eq!((estimate.median, estimate.low, estimate.high), (f64::from(count + 1) / 2.0, low, high));
            assert!((estimate.confidence - confidence).abs() < 1e-4, "{estimate:?}");
        }
        assert_eq!(estimate_range(10_000).low, 4902.0);
    }

    #[test]
    fn pairing_cancels_a_drift_that_is_larger_than_the_effect() {
        let reference: Vec<_> = (1..=10).map(f64::from).collect();
        let samples: Vec<_> = reference.iter().map(|seconds| seconds * 1.25).collect();
        let ratio = Estimate::from_pairs(&samples, &reference).unwrap();
        assert_eq!((ratio.median, ratio.low, ratio.high), (1.25, 1.25, 1.25));
        assert!(ratio.has_precision(1.0));
        assert!(!Estimate::from_pairs(&samples[..5], &reference).unwrap().has_precision(1.0));
    }
}
