//! A figure in SVG: each variant's ratios with their intervals or, for a sweep, a scaling curve for each variant.

use super::format_value;
use crate::compare::results::Measured;
use crate::compare::{Measure, Results};
use std::ops::Range;

/// Okabe and Ito's colours, which stay distinct for colour-blind readers.
const COLORS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const DASH_PATTERNS: [&str; 4] = ["none", "6 3", "2 2", "8 3 2 3"];
const GRID_COLOR: &str = "#dddddd";
const PLOT_WIDTH: f64 = 480.0;
const CURVE_HEIGHT: f64 = 240.0;
const MARGIN: f64 = 16.0;
const LINE_HEIGHT: f64 = 18.0;
/// A generous mean, in the 12-pixel font.
const CHARACTER_WIDTH: f64 = 7.0;

fn escape_xml(text: &str) -> String {
    let text = text.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn measure_width<'a>(texts: impl IntoIterator<Item = &'a str>) -> f64 {
    texts.into_iter().map(|text| text.chars().count()).max().unwrap_or(0) as f64 * CHARACTER_WIDTH
}

/// Maps values to coordinates. It is logarithmic unless it has to include zero.
struct Scale {
    min: f64,
    max: f64,
    coordinates: Range<f64>,
}

impl Scale {
    fn new(values: impl IntoIterator<Item = f64>, coordinates: Range<f64>) -> Self {
        let bounds = values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (min, max) = bounds.unwrap_or((1.0, 1.0));
        if min <= 0.0 {
            return Self { min, max: if max > min { max + (max - min) * 0.05 } else { min + 1.0 }, coordinates };
        }
        let padding = (max / min).powf(0.04).max(1.02);
        Self { min: min / padding, max: max * padding, coordinates }
    }

    fn map(&self, value: f64) -> f64 {
        let transform = |value: f64| if self.min > 0.0 { value.ln() } else { value };
        let fraction = (transform(value) - transform(self.min)) / (transform(self.max) - transform(self.min));
        self.coordinates.start + fraction * (self.coordinates.end - self.coordinates.start)
    }

    /// Round values in the scale's range.
    fn list_ticks(&self) -> Vec<f64> {
        const TICK_COUNT: f64 = 7.0;
        let is_in_range = |tick: &f64| (self.min..=self.max).contains(tick);
        let list_round_numbers = |from: f64, multiples: &'static [f64]| {
            let powers = (0..32).map(move |exponent| 10f64.powi(from.log10().floor() as i32 + exponent));
            powers.flat_map(move |power| multiples.iter().map(move |multiple| multiple * power))
        };
        if self.min > 0.0 && self.max / self.min > 5.0 {
            let multiples: &[f64] = if self.max / self.min > 1000.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
            return list_round_numbers(self.min, multiples).filter(is_in_range).collect();
        }
        let min_step = (self.max - self.min) / TICK_COUNT;
        let step = list_round_numbers(min_step, &[1.0, 2.0, 5.0]).find(|&step| step >= min_step).unwrap_or(min_step);
        (0..=TICK_COUNT as i32)
            .map(|index| ((self.min / step).ceil() + f64::from(index)) * step)
            .filter(is_in_range)
            .collect()
    }

    fn describe(&self, quantity: &str) -> String {
        format!("{quantity}{}", if self.min > 0.0 { " (log scale)" } else { "" })
    }
}

#[derive(Default)]
struct Canvas {
    elements: Vec<String>,
    width: f64,
    /// The bottom of what has been drawn.
    height: f64,
}

impl Canvas {
    fn draw_text(&mut self, (x, y): (f64, f64), anchor: &str, text: &str) {
        self.elements.push(format!(
            r#"<text x="{x:.1}" y="{:.1}" text-anchor="{anchor}">{}</text>"#,
            y + 4.0,
            escape_xml(text)
        ));
        self.width = self.width.max(x + if anchor == "start" { measure_width([text]) } else { 0.0 });
    }

    fn draw_line(&mut self, class: &str, points: &[(f64, f64)], color: &str, dash_pattern: &str) {
        let points = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ");
        let style = format!(r#"fill="none" stroke="{color}" stroke-dasharray="{dash_pattern}""#);
        self.elements.push(format!(r#"<polyline class="{class}" points="{points}" {style}/>"#));
    }

    fn draw_point(&mut self, (x, y): (f64, f64), color: &str, title: &str) {
        let title = escape_xml(title);
        self.elements
            .push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.6" fill="{color}"><title>{title}</title></circle>"#));
    }

    fn draw_diamond(&mut self, (x, y): (f64, f64)) {
        self.elements.push(format!(r#"<path class="mean" d="M{x:.1},{y:.1}m0,-5.5l4.5,5.5l-4.5,5.5l-4.5,-5.5z"/>"#));
    }

    /// Draws a horizontal axis at the bottom of the range `y`, with a grid line and a label for each tick.
    fn draw_x_axis(&mut self, scale: &Scale, y: Range<f64>, ticks: &[(f64, String)], title: &str) {
        let Range { start: left, end: right } = scale.coordinates;
        for (value, label) in ticks {
            let x = scale.map(*value);
            self.draw_line("grid", &[(x, y.start), (x, y.end + 4.0)], GRID_COLOR, "none");
            self.draw_text((x, y.end + 14.0), "middle", label);
        }
        self.draw_line("axis", &[(left, y.start), (left, y.end), (right, y.end)], "black", "none");
        self.draw_text((left.midpoint(right), y.end + 14.0 + LINE_HEIGHT), "middle", title);
        (self.width, self.height) = (self.width.max(right + MARGIN), y.end + 14.0 + 2.0 * LINE_HEIGHT);
    }
}

/// A row for each variant, with a point and an interval for each program.
fn draw_ratios(canvas: &mut Canvas, results: &Results, measure: Measure) {
    let (programs, rows) = (&results.programs, &results.programs[0].variants);
    let (comparisons, means) =
        (Vec::from_iter(programs.iter().map(|it| it.compare(measure))), results.compute_mean_ratios(measure));
    let get_bounds = |it: &crate::compare::comparison::Comparison| {
        it.interval.map_or([it.ratio; 2], |it| [Some(it.low), Some(it.high)])
    };
    let left = MARGIN + measure_width(rows.iter().map(|row| row.label.as_str())) + 8.0;
    let scale =
        Scale::new(comparisons.iter().flatten().flat_map(get_bounds).flatten().chain([1.0]), left..left + PLOT_WIDTH);
    // With many programs, colours cannot tell them apart, and the figure shows their spread.
    let has_legend = programs.len() < COLORS.len();
    let row_height = if has_legend { LINE_HEIGHT.max(7.0 * programs.len() as f64 + 8.0) } else { 22.0 };
    let y_range = MARGIN..MARGIN + row_height * rows.len().saturating_sub(1).max(1) as f64;
    let ticks: Vec<_> = scale.list_ticks().into_iter().map(|tick| (tick, format!("{}", tick as f32))).collect();
    let title = scale.describe(&format!("{} relative to {}", measure.get_name(), rows[0].label));
    canvas.draw_x_axis(&scale, y_range.clone(), &ticks, &title);
    canvas.draw_line("guide", &[(scale.map(1.0), y_range.start), (scale.map(1.0), y_range.end)], "black", "3 3");
    let get_color = |program_index: usize| if has_legend { COLORS[program_index] } else { COLORS[5] };
    for (index, row) in rows.iter().enumerate().skip(1) {
        let top = y_range.start + row_height * (index - 1) as f64;
        canvas.draw_text((left - 8.0, top + row_height / 2.0), "end", &row.label);
        canvas.draw_line("grid", &[(left, top), (scale.coordinates.end, top)], GRID_COLOR, "1 3");
        for (program_index, program) in programs.iter().enumerate() {
            let y = top + 4.0 + (row_height - 8.0) * (program_index as f64 + 0.5) / programs.len() as f64;
            let (comparison, color) = (comparisons[program_index][index], get_color(program_index));
            let Some(ratio) = comparison.ratio else { continue };
            if let Some(interval) = comparison.interval {
                canvas.draw_line(
                    "interval",
                    &[(scale.map(interval.low), y), (scale.map(interval.high), y)],
                    color,
                    "none",
                );
            }
            canvas.draw_point(
                (scale.map(ratio), y),
                color,
                &format!("{}: {ratio:.2}, {}", program.name, comparison.verdict),
            );
        }
        let summary = match (means[index], comparisons[0][index].value) {
            (Some(mean), _) => format!("{mean:.2}"),
            (None, Some(value)) if programs.len() == 1 => format_value(value, measure),
            (None, _) => programs
                .iter()
                .map(|it| &it.variants[index])
                .find(|row| row.detail.is_some())
                .map(|row| row.verdict.to_string())
                .unwrap_or_default(),
        };
        canvas.draw_text((scale.coordinates.end + 8.0, top + row_height / 2.0), "start", &summary);
        means[index]
            .filter(|_| programs.len() > 1)
            .into_iter()
            .for_each(|mean| canvas.draw_diamond((scale.map(mean), top + row_height / 2.0)));
    }
    let summary = format!("one of {} programs", programs.len());
    let names = if has_legend { programs.iter().map(|it| it.name.as_str()).collect() } else { vec![summary.as_str()] };
    for (index, name) in names.into_iter().enumerate() {
        canvas.draw_point((left, canvas.height), get_color(index), name);
        canvas.draw_text((left + 10.0, canvas.height), "start", name);
        canvas.height += LINE_HEIGHT;
    }
    if programs.len() > 1 {
        canvas.draw_diamond((left, canvas.height));
        canvas.draw_text((left + 10.0, canvas.height), "start", "geometric mean");
        canvas.height += LINE_HEIGHT;
    }
}

/// The position of each point of a sweep: its first argument that is a number and differs at every point, if there is one.
fn find_sweep_values(points: &[Measured]) -> Option<Vec<f64>> {
    let parse_argument = |point: &Measured, index: usize| {
        point.arguments.as_ref()?.get(index)?.parse::<f64>().ok().filter(|value| value.is_finite())
    };
    let argument_indices = 0..points[0].arguments.as_ref()?.len();
    let mut candidates = argument_indices
        .filter_map(|index| points.iter().map(|it| parse_argument(it, index)).collect::<Option<Vec<_>>>());
    candidates.find(|values| (1..values.len()).all(|index| !values[..index].contains(&values[index])))
}

/// The value of `measure` at each point of one program's sweep, with a curve for each variant.
fn draw_curves(canvas: &mut Canvas, name: &str, points: &[Measured], measure: Measure) {
    let (left, top) = (MARGIN + 10.0 * CHARACTER_WIDTH, canvas.height.max(MARGIN) + LINE_HEIGHT);
    let sweep_values =
        find_sweep_values(points).unwrap_or_else(|| (0..points.len()).map(|index| index as f64).collect());
    let get_bounds = |row| {
        measure.get_timing(row).map_or([measure.get_value(row); 2], |it| [it.estimate.low, it.estimate.high].map(Some))
    };
    let x_scale = Scale::new(sweep_values.iter().copied(), left..left + PLOT_WIDTH);
    let y_scale =
        Scale::new(points.iter().flat_map(|it| &it.variants).flat_map(get_bounds).flatten(), top + CURVE_HEIGHT..top);
    canvas.draw_text(
        (MARGIN, top - LINE_HEIGHT),
        "start",
        &y_scale.describe(&format!("{} of {name}", measure.get_name())),
    );
    for tick in y_scale.list_ticks().into_iter().filter(|tick| measure.get_unit() == "s" || tick.fract().abs() < 1e-9) {
        let y = y_scale.map(tick);
        canvas.draw_line("grid", &[(left - 4.0, y), (left + PLOT_WIDTH, y)], GRID_COLOR, "none");
        canvas.draw_text((left - 8.0, y), "end", &format_value(tick, measure));
    }
    let labels = points.iter().map(|point| point.sweep_point.clone().unwrap_or_default());
    let ticks: Vec<_> = sweep_values.iter().copied().zip(labels).collect();
    canvas.draw_x_axis(&x_scale, top..top + CURVE_HEIGHT, &ticks, &x_scale.describe("Arguments"));
    for (index, first_row) in points[0].variants.iter().enumerate() {
        let (color, dash_pattern) =
            (COLORS[index % COLORS.len()], DASH_PATTERNS[index / COLORS.len() % DASH_PATTERNS.len()]);
        let mut curve = Vec::new();
        for (row, x) in points.iter().map(|it| &it.variants[index]).zip(sweep_values.iter().map(|&it| x_scale.map(it)))
        {
            let (Some(value), [Some(low), Some(high)]) = (measure.get_value(row), get_bounds(row)) else { continue };
            canvas.draw_line("interval", &[(x, y_scale.map(low)), (x, y_scale.map(high))], color, "none");
            canvas.draw_point(
                (x, y_scale.map(value)),
                color,
                &format!("{}: {}", row.label, format_value(value, measure)),
            );
            curve.push((x, y_scale.map(value)));
        }
        curve.sort_by(|a, b| a.0.total_cmp(&b.0));
        canvas.draw_line("curve", &curve, color, dash_pattern);
        let (x, y) = (left + PLOT_WIDTH + MARGIN, top + LINE_HEIGHT * (index as f64 + 0.5));
        canvas.draw_line("legend", &[(x, y), (x + 22.0, y)], color, dash_pattern);
        canvas.draw_text((x + 28.0, y), "start", &first_row.label);
        canvas.height = canvas.height.max(y + 2.0 * LINE_HEIGHT);
    }
}

pub fn format_svg(results: &Results, measure: Measure) -> String {
    let mut canvas = Canvas::default();
    if results.programs.iter().all(|program| program.sweep_point.is_some()) {
        for points in results.programs.chunk_by(|a, b| a.program_index == b.program_index) {
            draw_curves(&mut canvas, &results.get_benchmark(&points[0]).get_name(), points, measure);
        }
    } else {
        draw_ratios(&mut canvas, results, measure);
    }
    let (width, height, elements) = ((canvas.width + MARGIN).ceil(), canvas.height.ceil(), canvas.elements.join("\n"));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" role=\"img\">\n<desc>{}</desc>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{elements}\n</svg>\n",
        escape_xml(&results.list_footnotes().join(" "))
    )
}
