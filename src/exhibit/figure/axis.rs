//! Where values stand along an axis.

use crate::exhibit::Rich;

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub title: Rich,
    pub scale: Scale,
    /// The values at its two ends, which differ.
    pub range: [f64; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Linear,
    /// Linear, with no ticks between whole numbers.
    Whole,
    Log,
    /// Days since 1970-01-01.
    Date,
    /// Values with names, ascending.
    Levels(Vec<(f64, Rich)>),
}

impl Scale {
    /// A value on a scale where equal steps are equal lengths.
    pub fn forward(&self, value: f64) -> f64 {
        if *self == Scale::Log { libm::log10(value) } else { value }
    }

    /// The inverse of [`Scale::forward`].
    pub fn back(&self, scaled: f64) -> f64 {
        if *self == Scale::Log { libm::exp10(scaled) } else { scaled }
    }

    pub fn has_levels(&self) -> bool {
        matches!(self, Scale::Levels(_))
    }

    /// Empty for a scale of any other kind.
    pub fn levels(&self) -> &[(f64, Rich)] {
        if let Scale::Levels(levels) = self { levels } else { &[] }
    }

    /// The least distance between two of its levels, or else 1.
    pub fn level_gap(&self) -> f64 {
        self.levels().windows(2).map(|pair| pair[1].0 - pair[0].0).reduce(f64::min).unwrap_or(1.0)
    }

    /// Whether a number means the same on both.
    pub fn is_compatible(&self, other: &Scale) -> bool {
        self == other || !self.has_levels()
    }

    pub fn can_show(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || *self != Scale::Log)
    }

    /// `count` evenly spaced values from one end to the other.
    pub fn steps(&self, ends: [f64; 2], count: usize) -> Vec<f64> {
        let [low, high] = ends.map(|end| self.forward(end));
        let inner = (1..count - 1).map(|step| self.back(low + (high - low) * step as f64 / (count - 1) as f64));
        [ends[0]].into_iter().chain(inner).chain([ends[1]]).collect()
    }
}

impl Axis {
    pub fn new(title: Rich, scale: Scale) -> Axis {
        Axis { title, scale, range: [0.0, 1.0] }
    }

    /// Sets the range so that values between `ends` show with a margin, however close together they are.
    pub fn cover(&mut self, ends: [f64; 2]) {
        const MARGIN: f64 = 0.04;
        let [mut low, mut high] = ends.map(|end| self.scale.forward(end));
        let mut widest_margin = f64::INFINITY;
        if let Some(((first, _), (last, _))) = self.scale.levels().first().zip(self.scale.levels().last()) {
            let gap = self.scale.level_gap();
            (low, high) = (low.min(first - 0.4 * gap), high.max(last + 0.4 * gap));
            widest_margin = 0.3 * gap;
        }
        let size = low.abs().max(high.abs());
        let margin = match self.scale {
            _ if (high - low).abs() > (size * 1e-13).max(1e-150) => (MARGIN * (high - low)).min(widest_margin),
            Scale::Linear if size > 1e-150 => 0.1 * size,
            _ => (size * 1e-6).max(1.0),
        };
        self.range = [low - margin, high + margin].map(|end| self.scale.back(end));
    }

    /// The levels within its range, each with its [`Axis::position`].
    pub fn visible_levels(&self) -> Vec<(f64, &Rich)> {
        let position = self.position();
        let all = self.scale.levels().iter().map(|(value, name)| (position(*value), name));
        all.filter(|(share, _)| (0.0..=1.0).contains(share)).collect()
    }

    /// The share of its length between the two nearest levels, or 1 if it shows no two.
    pub fn level_spacing(&self) -> f64 {
        self.visible_levels().windows(2).map(|pair| (pair[1].0 - pair[0].0).abs()).fold(1.0, f64::min)
    }

    /// 0 at the start and 1 at the end; NaN for a value that the scale cannot show.
    pub fn position(&self) -> impl Fn(f64) -> f64 {
        let [start, end] = self.range.map(|end| self.scale.forward(end));
        move |value| match self.scale.can_show(value) {
            true => (self.scale.forward(value) - start) / (end - start),
            false => f64::NAN,
        }
    }
}

/// The least and the greatest of the finite values.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let ends = finite.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)]);
    (ends[0] <= ends[1]).then_some(ends)
}
