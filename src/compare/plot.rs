//! Instances solved against time, as SVG. It is all black, so that dashes and markers alone tell the lines apart.

use std::fmt::{self, Write as _};
use std::io;
use std::ops::RangeInclusive;

use super::totals::{Total, Totals};
use crate::output::markup;

const WIDTH: f64 = 640.0;
/// The frame of the plot. The legend goes below it, where it hides no line.
const LEFT: f64 = 76.0;
const RIGHT: f64 = WIDTH - 28.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 340.0;
const LEGEND_TOP: f64 = BOTTOM + 70.0;
const LINE_HEIGHT: f64 = 20.0;
/// What fits beside a sample of a line, in wide letters.
const LEGEND_CHARACTERS: usize = 56;
/// The least distance between two markers of one line.
const MARKER_GAP: f64 = 22.0;

/// Their numbers have no common factor, so 40 lines differ.
const DASHES: [&str; 5] = ["none", "8 4", "2 3", "10 3 2 3", "4 4"];
const MARKERS: [(&str, &str); 8] = [
    (CIRCLE, "#000"),
    (SQUARE, "#fff"),
    (TRIANGLE, "#000"),
    (DIAMOND, "#fff"),
    (SQUARE, "#000"),
    (CIRCLE, "#fff"),
    (DIAMOND, "#000"),
    (TRIANGLE, "#fff"),
];
const CIRCLE: &str = "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0z";
const SQUARE: &str = "m-3.5 -3.5h7v7h-7z";
const TRIANGLE: &str = "m0 -5l4.5 8h-9z";
const DIAMOND: &str = "m0 -5l5 5l-5 5l-5 -5z";

impl Totals {
    /// Draws, as SVG, how many instances each row answered within a time for each. That is the median time of its
    /// search, without preparation.
    ///
    /// ```
    /// use statewalk::compare::{Contest, Totals};
    /// use statewalk::engine::Bfs;
    ///
    /// let problem = statewalk::from_fn(1_u64, |&n| [n + 1, n * 2], |&n| n == 100);
    /// let mut totals = Totals::new();
    /// totals.add(&Contest::empty().with_engine("bfs", Bfs::default()).run(&problem));
    /// let mut svg = Vec::new(); // or a `File`
    /// totals.write_plot(&mut svg)?;
    /// assert!(String::from_utf8(svg)?.contains("bfs: 1 of 1"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_plot(&self, mut out: impl io::Write) -> io::Result<()> {
        out.write_all(Plot::of(self).to_string().as_bytes())?;
        out.flush()
    }
}

struct Plot {
    lines: Vec<Line>,
    instances: usize,
    /// The time axis, in powers of ten of a second.
    decades: RangeInclusive<i32>,
}

struct Line {
    /// In rows of text.
    legend: Vec<String>,
    /// The logarithms of its times in seconds, rising.
    times: Vec<f64>,
}

impl Line {
    fn of(total: &Total, instances: usize) -> Self {
        let mut times: Vec<f64> =
            total.answers.iter().map(|answer| answer.time.as_secs_f64().max(1e-9).log10()).collect();
        times.sort_by(f64::total_cmp);
        let mut legend = format!("{}: {} of {instances}", total.name(), total.answered);
        if total.exact < total.answered {
            legend += &format!(", {} unproven", total.answered - total.exact);
        }
        if total.faulty > 0 {
            legend += &format!(", FAULT in {}", total.faulty);
        }
        Self { legend: wrapped(&legend), times }
    }
}

/// Breaks at spaces, and within a word only if that is longer than a row.
fn wrapped(text: &str) -> Vec<String> {
    let mut rows = vec![String::new()];
    for word in text.split_inclusive(char::is_whitespace) {
        for piece in word.chars().collect::<Vec<_>>().chunks(LEGEND_CHARACTERS) {
            match rows.last_mut().filter(|row| row.chars().count() + piece.len() <= LEGEND_CHARACTERS) {
                Some(row) => row.extend(piece),
                None => rows.push(piece.iter().collect()),
            }
        }
    }
    rows
}

impl Plot {
    fn of(totals: &Totals) -> Self {
        let lines: Vec<Line> = totals.that_ran().map(|total| Line::of(total, totals.instances)).collect();
        let times = || lines.iter().flat_map(|line| &line.times).copied();
        let first = times().reduce(f64::min).map_or(-3, |least| least.floor() as i32);
        let last = times().reduce(f64::max).map_or(0, |most| most.floor() as i32 + 1);
        Self { lines, instances: totals.instances.max(1), decades: first..=last }
    }

    fn x(&self, log_seconds: f64) -> f64 {
        let (first, last) = (f64::from(*self.decades.start()), f64::from(*self.decades.end()));
        LEFT + (log_seconds - first) / (last - first) * (RIGHT - LEFT)
    }

    /// A line that reaches all instances stays clear of the frame.
    fn y(&self, solved: usize) -> f64 {
        BOTTOM - solved as f64 / self.instances as f64 * (BOTTOM - TOP - 12.0)
    }

    fn time_axis(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label_every = 1 + self.decades.clone().count() / 10;
        for (place, decade) in self.decades.clone().enumerate() {
            let x = self.x(decade.into());
            writeln!(f, r##"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="#ccc" stroke-width="0.5"/>"##)?;
            writeln!(f, r##"<path d="M{x:.1} {BOTTOM}v6" stroke="#000"/>"##)?;
            if place % label_every == 0 {
                let (y, label) = (BOTTOM + 22.0, decade_text(decade));
                writeln!(f, r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{label}</text>"#)?;
            }
            for multiple in (2..10).filter(|_| decade < *self.decades.end()) {
                let x = self.x(f64::from(decade) + f64::from(multiple).log10());
                writeln!(f, r##"<path d="M{x:.1} {BOTTOM}v3" stroke="#000" stroke-width="0.5"/>"##)?;
            }
        }
        let (x, y) = ((LEFT + RIGHT) / 2.0, BOTTOM + 44.0);
        writeln!(
            f,
            r#"<text x="{x}" y="{y}" text-anchor="middle">Search time per instance (log scale)</text>"#
        )
    }

    fn count_axis(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        let step = steps.find(|step| self.instances / step <= 8).unwrap_or(1);
        // The top is marked too, in place of a round number that would touch it.
        let round = (0..self.instances).step_by(step).filter(|count| (self.instances - count) * 3 > step);
        for count in round.chain([self.instances]) {
            let (x, y) = (LEFT - 10.0, self.y(count));
            writeln!(f, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#ccc" stroke-width="0.5"/>"##)?;
            writeln!(f, r##"<path d="M{LEFT} {y:.1}h-6" stroke="#000"/>"##)?;
            writeln!(f, r#"<text x="{x}" y="{:.1}" text-anchor="end">{count}</text>"#, y + 5.0)?;
        }
        let place = format!("translate(18 {}) rotate(-90)", (TOP + BOTTOM) / 2.0);
        writeln!(f, r#"<text transform="{place}" text-anchor="middle">Instances solved</text>"#)
    }

    fn staircase(&self, f: &mut fmt::Formatter<'_>, style: usize, line: &Line) -> fmt::Result {
        let Some(&first) = line.times.first() else { return Ok(()) };
        let (mut path, mut marked) = (format!("M{:.1} {BOTTOM}", self.x(first)), Vec::<(f64, f64)>::new());
        let mut corners =
            (1..).zip(&line.times).map(|(solved, &time)| (self.x(time), self.y(solved))).peekable();
        while let Some((x, y)) = corners.next() {
            // Steps too narrow to see are merged, so the file stays small for any number of instances.
            if corners.peek().is_none_or(|next| (next.0 * 4.0).floor() > (x * 4.0).floor()) {
                write!(path, "H{x:.1}V{y:.1}")?;
            }
            if marked.last().is_none_or(|last| (x - last.0).hypot(y - last.1) >= MARKER_GAP) {
                marked.push((x, y));
            }
        }
        stroke(f, style, &format!("{path}H{RIGHT}"), &marked)
    }
}

fn stroke(f: &mut fmt::Formatter<'_>, style: usize, path: &str, marked: &[(f64, f64)]) -> fmt::Result {
    let (dashes, (shape, fill)) = (DASHES[style % DASHES.len()], MARKERS[style % MARKERS.len()]);
    writeln!(
        f,
        r##"<path d="{path}" fill="none" stroke="#000" stroke-width="1.5" stroke-dasharray="{dashes}"/>"##
    )?;
    let markers: String = marked.iter().map(|(x, y)| format!("M{x:.1} {y:.1}{shape}")).collect();
    writeln!(f, r##"<path d="{markers}" fill="{fill}" stroke="#000"/>"##)
}

fn decade_text(decade: i32) -> String {
    let (unit, power) = match decade {
        0.. => ("s", decade),
        -3..0 => ("ms", decade + 3),
        -6..-3 => ("µs", decade + 6),
        _ => ("ns", decade + 9),
    };
    format!("{} {unit}", 10_f64.powi(power))
}

impl fmt::Display for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let height =
            LEGEND_TOP + LINE_HEIGHT * self.lines.iter().map(|line| line.legend.len()).sum::<usize>() as f64;
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" "#)?;
        writeln!(
            f,
            r#"viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" font-size="14">"#
        )?;
        writeln!(f, "<title>Instances solved against time</title>")?;
        writeln!(f, r##"<rect width="{WIDTH}" height="{height}" fill="#fff"/>"##)?;
        self.time_axis(f)?;
        self.count_axis(f)?;
        writeln!(f, r##"<path d="M{LEFT} {TOP}H{RIGHT}V{BOTTOM}H{LEFT}z" fill="none" stroke="#000"/>"##)?;
        let mut y = LEGEND_TOP;
        for (style, line) in self.lines.iter().enumerate() {
            self.staircase(f, style, line)?;
            stroke(f, style, &format!("M{LEFT} {y}h56"), &[(LEFT + 28.0, y)])?;
            for row in &line.legend {
                writeln!(f, r#"<text x="{}" y="{}">{}</text>"#, LEFT + 66.0, y + 5.0, markup(row))?;
                y += LINE_HEIGHT;
            }
        }
        writeln!(f, "</svg>")
    }
}
