//! Random streams. They are ours, and use only `libm`, so that no update or platform changes a published draw.
//!
//! The generator is Blackman and Vigna's xoshiro256++; normals come from Marsaglia and Tsang's ziggurat.

use std::cell::Cell;
use std::sync::LazyLock;

use libm::{exp, log, sqrt};

/// The draws of one data set or one replication.
#[derive(Debug)]
pub struct Random(Cell<Stream>);

impl Random {
    /// A data set is replication 0.
    pub fn new(seed: u64, size: usize, replication: usize) -> Random {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |word: u64| {
            let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            word ^ word >> 31
        };
        let key = [seed, size as u64, replication as u64];
        let word = |lane: u64| key.iter().fold(lane, |hash, part| mix(mix(hash.wrapping_add(GOLDEN)) ^ part));
        Random(Cell::new(Stream([0, 1, 2, 3].map(word))))
    }

    /// `count` rows out of `among`, with replacement: fit for `Frame::take`. `among` must not be 0.
    pub fn rows(&self, count: usize, among: usize) -> Vec<u32> {
        self.fill(count, |stream, _| ((u128::from(stream.word()) * among as u128) >> 64) as u32)
    }

    /// `draw` is given each row's number.
    #[inline]
    pub(super) fn fill<T>(&self, count: usize, mut draw: impl FnMut(&mut Stream, usize) -> T) -> Vec<T> {
        let mut stream = self.0.get();
        let values = (0..count).map(|row| draw(&mut stream, row)).collect();
        self.0.set(stream);
        values
    }

    pub fn chi_squares(&self, count: usize, df: f64) -> Vec<f64> {
        self.fill(count, |stream, _| stream.chi_square(df))
    }

    pub fn normals(&self, count: usize, mean: f64, sd: f64) -> Vec<f64> {
        let edges = &*EDGES;
        let (mut values, mut stream) = (vec![mean; count], self.0.get());
        for value in &mut values {
            *value += stream.normal_from(edges) * sd;
        }
        self.0.set(stream);
        values
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stream([u64; 4]);

const LAYERS: usize = 256;
const TAIL_START: f64 = 3.654_152_885_361_009;
const LAYER_AREA: f64 = 0.004_928_673_233_974_655;

/// The right edges of the ziggurat's layers, widest first.
static EDGES: LazyLock<[f64; LAYERS + 1]> = LazyLock::new(|| {
    let mut edges = [0.0; LAYERS + 1];
    edges[0] = LAYER_AREA / bell(TAIL_START);
    edges[1] = TAIL_START;
    for layer in 2..LAYERS {
        edges[layer] = sqrt(-2.0 * log(LAYER_AREA / edges[layer - 1] + bell(edges[layer - 1])));
    }
    edges
});

static HEIGHTS: LazyLock<[f64; LAYERS + 1]> = LazyLock::new(|| EDGES.map(bell));

fn bell(x: f64) -> f64 {
    exp(-0.5 * x * x)
}

impl Stream {
    #[inline(always)]
    fn word(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        let (c, e) = (c ^ a, d ^ b);
        self.0 = [a ^ e, b ^ c, c ^ (b << 17), e.rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// Strictly between 0 and 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        ((self.word() >> 12) as i64 as f64 + 0.5) * f64::EPSILON
    }

    pub fn normal(&mut self) -> f64 {
        self.normal_from(&EDGES)
    }

    #[inline(always)]
    fn normal_from(&mut self, edges: &[f64; LAYERS + 1]) -> f64 {
        let word = self.word();
        let layer = word as usize % LAYERS;
        let x = (word as i64 >> 11) as f64 * f64::EPSILON * edges[layer];
        if x.abs() < edges[layer + 1] {
            return x;
        }
        let settled;
        (*self, settled) = self.normal_near_edge(x, layer);
        settled
    }

    /// Takes and returns the state, so that the common path can keep it in registers.
    #[cold]
    fn normal_near_edge(mut self, x: f64, layer: usize) -> (Stream, f64) {
        if layer == 0 {
            loop {
                let beyond = self.exponential() / TAIL_START;
                if 2.0 * self.exponential() > beyond * beyond {
                    return (self, (TAIL_START + beyond).copysign(x));
                }
            }
        }
        let (bottom, top) = (HEIGHTS[layer], HEIGHTS[layer + 1]);
        let value = if bottom + (top - bottom) * self.uniform() < bell(x) { x } else { self.normal() };
        (self, value)
    }

    pub fn exponential(&mut self) -> f64 {
        -log(self.uniform())
    }

    pub fn chi_square(&mut self, df: f64) -> f64 {
        2.0 * self.gamma(df / 2.0)
    }

    /// Marsaglia and Tsang's method, with a scale of 1.
    fn gamma(&mut self, shape: f64) -> f64 {
        if shape < 1.0 {
            return self.gamma(shape + 1.0) * exp(-self.exponential() / shape);
        }
        let centre = shape - 1.0 / 3.0;
        loop {
            let z = self.normal();
            let root = 1.0 + z / sqrt(9.0 * centre);
            let cube = root * root * root;
            if cube > 0.0 && -self.exponential() < 0.5 * z * z + centre * (1.0 - cube + log(cube)) {
                return centre * cube;
            }
        }
    }

    /// Halves a large size by drawing the middle of its sorted uniforms, which is a beta variable.
    pub fn binomial(&mut self, size: f64, p: f64) -> f64 {
        if size <= 32.0 {
            return (0..size as usize).filter(|_| self.uniform() < p).count() as f64;
        }
        let rank = (size / 2.0).floor() + 1.0;
        let below = self.gamma(rank);
        let middle = below / (below + self.gamma(size + 1.0 - rank));
        if middle >= p {
            self.binomial(rank - 1.0, p / middle)
        } else {
            rank + self.binomial(size - rank, (p - middle) / (1.0 - middle))
        }
    }

    /// Inversion for a small mean. A large one skips ahead to a late arrival, whose time is a gamma variable.
    pub fn poisson(&mut self, mean: f64) -> f64 {
        if mean > 32.0 {
            let arrivals = (mean * 0.875).floor();
            let time = self.gamma(arrivals);
            return if time < mean {
                arrivals + self.poisson(mean - time)
            } else {
                self.binomial(arrivals - 1.0, mean / time)
            };
        }
        let (mut count, mut mass, mut left) = (0.0, exp(-mean), self.uniform());
        while left > mass && mass > 0.0 {
            left -= mass;
            count += 1.0;
            mass *= mean / count;
        }
        count
    }
}
