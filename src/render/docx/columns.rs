//! Shares the line between a table's columns: gaps close first, then text wraps, then the type shrinks, and at last
//! the table is split. Word measures nothing for us, so widths are estimates, in ems of the table's type.

use super::spec::DOCX;
use crate::book::tree::Inline;
use crate::exhibit::table::Content;
use crate::render::plain;
use crate::render::svg::width_in_ems;
use crate::render::table::TableLayout;

const ROOMY_GAP: f64 = 1.5;
const TIGHT_GAP: f64 = 0.7;
/// The type shrinks to no less than this, and the parts of a split table to no less than that.
const SMALLEST: f64 = 0.75;
const SMALLEST_SPLIT: f64 = 0.9;
/// Word's limit.
const MOST_COLUMNS: usize = 63;

#[derive(Clone, Copy, Default)]
pub struct Column {
    /// Its numbers' widths before and after the point.
    pub numbers: [f64; 2],
    /// With nothing wrapped.
    full: f64,
    /// With all that can wrap wrapped.
    least: f64,
}

/// Some of the columns, fitted to the line.
pub struct Fit {
    /// Which they are.
    pub shown: Vec<usize>,
    /// With their gaps, in ems of the shrunken type.
    pub widths: Vec<f64>,
    pub gap: f64,
    pub scale: f64,
}

/// Its width on one line, and that of its longest word. Formulas do not wrap.
fn extent(text: &[Inline]) -> [f64; 2] {
    let pieces = text.iter().map(|inline| {
        let words = plain::text(DOCX, std::slice::from_ref(inline));
        let measure = |text: &str| match inline {
            Inline::Code(_) => 0.55 * text.chars().count() as f64,
            _ => width_in_ems(text),
        };
        let longest = match inline {
            Inline::Math(_) | Inline::Equation(_) => return [1.15 * measure(&words); 2],
            _ => words.split(' ').map(measure).fold(0.0, f64::max),
        };
        [measure(&words), longest]
    });
    pieces.fold([0.0; 2], |[full, least], [own, longest]| [full + own, least.max(longest)])
}

pub fn line_ems(text: &[Inline]) -> f64 {
    extent(text)[0]
}

pub fn measure(layout: &TableLayout, count: usize) -> Vec<Column> {
    /// A longer word is broken.
    const LONGEST_WORD: f64 = 18.0;
    let mut columns = vec![Column::default(); count];
    let (single, spanning): (Vec<_>, Vec<_>) = layout.slots().partition(|slot| slot.cell.span == 1);
    for slot in single.into_iter().chain(spanning) {
        let Some(covered) = columns.get_mut(slot.column..slot.column + slot.cell.span) else { continue };
        let [full, least] = match (&slot.cell.content, &mut *covered) {
            (Content::Number(numeral), [column]) if slot.padding.is_some() => {
                let after = width_in_ems(&numeral.fraction) + 1.2 * width_in_ems(&numeral.marks);
                column.numbers = [column.numbers[0].max(width_in_ems(&numeral.whole)), column.numbers[1].max(after)];
                [column.numbers[0] + column.numbers[1]; 2]
            }
            (Content::Number(numeral), _) => [width_in_ems(&numeral.text()); 2],
            (Content::Text(text), _) => {
                let [full, longest] = extent(text);
                // A label is hard to read in a narrow column.
                let readable = if slot.column == 0 { 10.0 } else { 0.0 };
                [full, longest.min(LONGEST_WORD).max(full.min(readable))]
            }
            (Content::Empty, _) => continue,
        };
        let (span, gaps) = (covered.len() as f64, TIGHT_GAP * (covered.len() as f64 - 1.0));
        let lacks_full = full - gaps - covered.iter().map(|column| column.full).sum::<f64>();
        let lacks_least = least - gaps - covered.iter().map(|column| column.least).sum::<f64>();
        for column in covered {
            column.least += lacks_least.max(0.0) / span;
            column.full = (column.full + lacks_full.max(0.0) / span).max(column.least);
        }
    }
    columns
}

/// The table whole, or in parts that each repeat its first column. It is let out to `floor`, for its notes.
pub fn fit(columns: &[Column], layout: &TableLayout, floor: f64, room: f64) -> Vec<Fit> {
    let least = |at: usize| columns[at].least + TIGHT_GAP;
    let all: f64 = (0..columns.len()).map(least).sum();
    if columns.len() < 3 || all * SMALLEST <= room && columns.len() <= MOST_COLUMNS {
        return vec![fitted(columns, (0..columns.len()).collect(), floor, room)];
    }
    let free = (room / SMALLEST_SPLIT - least(0)).max(1.0);
    let even = (all - least(0)) / ((all - least(0)) / free).ceil();
    // Columns under one heading stay together, if they fit.
    let spanners = layout.head.iter().flatten().flatten().map(|slot| slot.column..slot.column + slot.cell.span);
    let fits =
        |group: &std::ops::Range<usize>| group.end <= columns.len() && group.clone().map(least).sum::<f64>() <= free;
    let groups: Vec<_> =
        spanners.filter(|group| group.len() > 1 && group.len() < MOST_COLUMNS && fits(group)).collect();
    let rest: Vec<usize> = (1..columns.len()).collect();
    let (mut parts, mut used) = (Vec::<Vec<usize>>::new(), 0.0);
    for together in rest.chunk_by(|one, next| groups.iter().any(|group| group.contains(one) && group.contains(next))) {
        let width: f64 = together.iter().copied().map(least).sum();
        let has_room = used + width <= free && used + width / 2.0 <= even;
        match parts.last_mut().filter(|part| has_room && part.len() + together.len() <= MOST_COLUMNS) {
            Some(part) => part.extend(together),
            None => {
                parts.push([&[0], together].concat());
                used = 0.0;
            }
        }
        used += width;
    }
    parts.into_iter().map(|shown| fitted(columns, shown, room, room)).collect()
}

fn fitted(columns: &[Column], shown: Vec<usize>, floor: f64, room: f64) -> Fit {
    let (own, count) = (|| shown.iter().map(|at| columns[*at]), shown.len() as f64);
    let (full, least): (f64, f64) = (own().map(|column| column.full).sum(), own().map(|column| column.least).sum());
    if full + count * TIGHT_GAP <= room {
        let spare = (room.min(floor.max(full + count * ROOMY_GAP)) - full) / count;
        let widths = own().map(|column| column.full + spare).collect();
        // Some of the gap is left unclaimed, in case the estimate is short.
        return Fit { widths, gap: 0.7 * spare.min(ROOMY_GAP), scale: 1.0, shown };
    }
    let gap = if least + count * ROOMY_GAP < 0.8 * room { ROOMY_GAP } else { TIGHT_GAP };
    let scale = (room / (least + count * gap)).min(1.0);
    // What is left is shared by the square root of what each wants, so that short labels do not wrap for long texts.
    let mut spare = (room - least - count * gap).max(0.0);
    let mut wants: Vec<(usize, f64)> = own().map(|column| column.full - column.least).enumerate().collect();
    wants.sort_by(|one, other| one.1.total_cmp(&other.1));
    let mut widths: Vec<f64> = own().map(|column| column.least + gap).collect();
    let mut claims: f64 = wants.iter().map(|(_, want)| want.sqrt()).sum();
    for (at, want) in wants.into_iter().filter(|(_, want)| *want > 0.0) {
        let given = want.min(spare * want.sqrt() / claims);
        (widths[at], spare, claims) = (widths[at] + given, spare - given, claims - want.sqrt());
    }
    Fit { widths, gap: 0.7 * gap, scale, shown }
}
