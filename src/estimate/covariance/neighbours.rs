//! Sums over the places within a distance of each place on the globe.
//!
//! A k-d tree holds the sum for each box. A box that lies wholly within the distance of a leaf counts at once, so the
//! time goes with the places near each circle's edge, and not with the number of pairs.

use std::array::from_fn;
use std::f64::consts::{PI, TAU};
use std::ops::Range;

use crate::control::Control;
use crate::estimate::dense::{Matrix, add_scaled, vectorised};
use crate::estimate::failure::{Result, proceed};
use crate::estimate::parallel::{both, map_tasks};

/// The length that reproduces fixest's choice of pairs at the very edge of the distance.
const KM_PER_DEGREE: f64 = 111.000_093_757_6;
const LEAF: usize = 16;

#[derive(Clone, Copy)]
struct Place {
    index: usize,
    /// Latitude and longitude, in radians.
    at: [f64; 2],
    /// The sine and cosine of half the latitude.
    half: (f64, f64),
}

impl Place {
    fn new(index: usize, at: [f64; 2]) -> Place {
        Place { index, at, half: libm::sincos(at[0] / 2.0) }
    }

    /// How much shorter a degree of longitude is, midway between two latitudes.
    #[inline(always)]
    fn narrowing(&self, other: &Place) -> f64 {
        self.half.1 * other.half.1 - self.half.0 * other.half.0
    }

    /// By Pythagoras, as on a map of the region between them.
    #[inline(always)]
    fn squared_distance(&self, other: &Place) -> f64 {
        let (north, east) = (self.at[0] - other.at[0], around(self.at[1] - other.at[1]) * self.narrowing(other));
        north * north + east * east
    }
}

/// A difference of longitudes, the shorter way round.
#[inline(always)]
fn around(difference: f64) -> f64 {
    if difference.abs() > PI { TAU - difference.abs() } else { difference.abs() }
}

/// A leaf's places, laid out so that one vector instruction serves several.
struct SideBySide {
    at: [[f64; LEAF]; 2],
    half: [[f64; LEAF]; 2],
}

impl SideBySide {
    fn of(places: &[Place]) -> SideBySide {
        let each = |value: &dyn Fn(&Place) -> f64| from_fn(|index| places.get(index).map_or(0.0, value));
        SideBySide { at: from_fn(|axis| each(&|it| it.at[axis])), half: [each(&|it| it.half.0), each(&|it| it.half.1)] }
    }

    /// Adds a column to `counts` for each of the `others`, with `share` for the places that are in its reach.
    fn mark(&self, others: &[Place], reach: f64, share: f64, counts: &mut Matrix) {
        vectorised(
            #[inline(always)]
            move || {
                let SideBySide { at: [north, east], half: [sine, cosine] } = self;
                for other in others {
                    let mut column = [0.0; LEAF];
                    for (index, count) in column.iter_mut().enumerate() {
                        let own = Place { index, at: [north[index], east[index]], half: (sine[index], cosine[index]) };
                        *count = share * f64::from(own.squared_distance(other) <= reach);
                    }
                    counts.values.extend_from_slice(&column);
                }
                counts.columns += others.len();
            },
        );
    }
}

struct Node {
    places: Range<usize>,
    /// South-west and north-east.
    corners: [Place; 2],
    /// How many nodes it and those below it are.
    size: usize,
}

impl Node {
    /// Bounds on the squared distances between its places and another's.
    fn bounds(&self, other: &Node) -> (f64, f64) {
        let ([low, high], [other_low, other_high]) = (&self.corners, &other.corners);
        let gaps = |axis: usize| [low.at[axis] - other_high.at[axis], high.at[axis] - other_low.at[axis]];
        let (north, east) = (gaps(0), gaps(1));
        let spans = |[low, high]: [f64; 2], value: f64| low <= value && value <= high;
        let range = |a: f64, b: f64| (a.min(b), a.max(b));
        let (near_north, far_north) = range(north[0].abs(), north[1].abs());
        let (near_east, far_east) = range(around(east[0]), around(east[1]));
        let (narrowest, widest) = range(low.narrowing(other_low), high.narrowing(other_high));
        let near_north = if spans(north, 0.0) { 0.0 } else { near_north };
        let near_east = if spans(east, 0.0) { 0.0 } else { near_east * narrowest };
        let widest =
            if spans([low.at[0] + other_low.at[0], high.at[0] + other_high.at[0]], 0.0) { 1.0 } else { widest };
        let far_east = if spans(east, PI) || spans(east, -PI) { PI } else { far_east } * widest;
        (near_north * near_north + near_east * near_east, far_north * far_north + far_east * far_east)
    }

    fn is_leaf(&self) -> bool {
        self.places.len() <= LEAF
    }
}

/// The nodes for `places`, parents first. It puts the places in the order of the leaves.
fn grow(places: &mut [Place], first: usize) -> Vec<Node> {
    let corner = |pick: fn(f64, f64) -> f64| {
        Place::new(
            0,
            places.iter().fold(places[0].at, |at, place| [pick(at[0], place.at[0]), pick(at[1], place.at[1])]),
        )
    };
    let (count, [low, high]) = (places.len(), [corner(f64::min), corner(f64::max)]);
    let mut nodes = vec![Node { places: first..first + count, corners: [low, high], size: 1 }];
    if count > LEAF {
        let axis = usize::from((high.at[1] - low.at[1]) * low.narrowing(&high) > high.at[0] - low.at[0]);
        places.select_nth_unstable_by(count / 2, |a, b| a.at[axis].total_cmp(&b.at[axis]).then(a.index.cmp(&b.index)));
        let (lower, upper) = places.split_at_mut(count / 2);
        let (lower, upper) = both(100 * count, || grow(lower, first), || grow(upper, first + count / 2));
        nodes.extend(lower.into_iter().chain(upper));
        nodes[0].size = nodes.len();
    }
    nodes
}

/// The sum of s·t′ over all ordered pairs of places within `km`, each place with itself included. `scores` has a
/// column for each place, and `degrees` its latitude and longitude.
pub fn sum_over_pairs(scores: &Matrix, degrees: &[[f64; 2]], km: f64, control: &Control) -> Result<Matrix> {
    let place = |(index, [north, east]): (usize, &[f64; 2])| {
        Place::new(index, [north.to_radians(), east.rem_euclid(360.0).to_radians()])
    };
    let mut places: Vec<Place> = degrees.iter().enumerate().map(place).collect();
    let nodes = grow(&mut places, 0);
    let (rank, mut ordered) = (scores.rows, Matrix::zeros(scores.rows, places.len()));
    places
        .iter()
        .enumerate()
        .for_each(|(at, place)| ordered.column_mut(at).copy_from_slice(scores.column(place.index)));
    let mut sums = Matrix::zeros(rank, nodes.len());
    for (index, node) in nodes.iter().enumerate().rev() {
        if node.is_leaf() {
            node.places.clone().for_each(|place| add_scaled(sums.column_mut(index), 1.0, ordered.column(place)));
            continue;
        }
        for child in [index + 1, index + 1 + nodes[index + 1].size] {
            (0..rank).for_each(|row| sums[(row, index)] += sums[(row, child)]);
        }
    }
    let reach = (km / KM_PER_DEGREE).to_radians().powi(2);
    // Sets `near` to the scores of the boxes and places that may be in reach of a leaf, and `counts` to what each counts
    // for each of the leaf's places. A pair is met once, from its earlier leaf, so one within a leaf counts half.
    let find_near = |leaf: &Node, near: &mut Matrix, counts: &mut Matrix| {
        let (own, mut index) = (&places[leaf.places.clone()], 0);
        let side_by_side = SideBySide::of(own);
        near.reshape(rank, 0);
        counts.reshape(LEAF, 0);
        while let Some(node) = nodes.get(index) {
            let is_earlier = node.places.end <= leaf.places.start;
            let (nearest, farthest) = if is_earlier { (f64::INFINITY, f64::INFINITY) } else { node.bounds(leaf) };
            if farthest <= reach && node.places.start >= leaf.places.end {
                near.push_column(sums.column(index).iter().copied());
                counts.push_column([1.0; LEAF]);
            } else if nearest <= reach && !node.is_leaf() {
                index += 1;
                continue;
            } else if nearest <= reach {
                let share = if node.places == leaf.places { 0.5 } else { 1.0 };
                node.places.clone().for_each(|other| near.push_column(ordered.column(other).iter().copied()));
                side_by_side.mark(&places[node.places.clone()], reach, share, counts);
            }
            index += node.size;
        }
    };
    let leaves: Vec<&Node> = nodes.iter().filter(|node| node.is_leaf()).collect();
    let parts: Vec<&[&Node]> = leaves.chunks(leaves.len().div_ceil(64).max(LEAF)).collect();
    let halves = map_tasks(parts.len(), 100 * places.len(), &|part| -> Result<Matrix> {
        let [mut near, mut counts, mut summed] = [(); 3].map(|()| Matrix::default());
        let mut half = Matrix::zeros(rank, rank);
        for leaf in parts[part] {
            proceed(control)?;
            find_near(leaf, &mut near, &mut counts);
            summed.set_product(near.view(), counts.transposed().subcols(0, leaf.places.len()));
            let own = ordered.view().subcols(leaf.places.start, leaf.places.len());
            half.add(1.0, &Matrix::product(own, summed.transposed()));
        }
        Ok(half)
    });
    let mut half = Matrix::zeros(rank, rank);
    for part in halves {
        half.add(1.0, &part?);
    }
    Ok(Matrix::from_entries(rank, rank, |row, column| half[(row, column)] + half[(column, row)]))
}
