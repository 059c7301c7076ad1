//! Throughput against length, as SVG.

use crate::measure::Timings;
use crate::rows::skye::Series;
use crate::units::{GIB, KIB, MIB};
use anyhow::Result;
use plotters::prelude::*;

/// Blues for our back ends; the rest stay apart for colour-blind readers too.
const COLOURS: [RGBColor; 6] = [
    RGBColor(8, 48, 107),
    RGBColor(33, 113, 181),
    RGBColor(126, 190, 230),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(120, 120, 120),
];

fn length(log2: &i32) -> String {
    match 1 << log2 {
        bytes @ ..KIB => format!("{bytes} B"),
        bytes @ ..MIB => format!("{} KiB", bytes / KIB),
        bytes @ ..GIB => format!("{} MiB", bytes / MIB),
        bytes => format!("{} GiB", bytes / GIB),
    }
}

pub fn svg(series: &[Series], timings: &Timings) -> Result<String> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, (760, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .margin_right(32)
        .x_label_area_size(44)
        .y_label_area_size(52)
        .build_cartesian_2d(5.0..30.0, (0.05..100.0).log_scale())?;
    chart
        .configure_mesh()
        .x_labels(6)
        .x_label_formatter(&|&log2| length(&(log2 as i32)))
        .y_label_formatter(&|speed| speed.to_string())
        .x_desc("Length of one output")
        .y_desc("GB/s (higher is better)")
        .label_style(("sans-serif", 16))
        .max_light_lines(0)
        .draw()?;

    for (line, colour) in series.iter().zip(COLOURS) {
        let fastest = line
            .points
            .iter()
            .filter_map(|cases| timings.fastest(cases));
        let points: Vec<_> = fastest
            .map(|(case, timing)| ((case.bytes as f64).log2(), case.bytes as f64 / timing.fast))
            .collect();
        if !points.is_empty() {
            let style = colour.filled().stroke_width(2);
            chart
                .draw_series(LineSeries::new(points, style).point_size(3))?
                .label(&line.name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerRight)
        .label_font(("sans-serif", 16))
        .background_style(WHITE)
        .draw()?;
    area.present()?;
    drop((chart, area));
    Ok(text)
}
