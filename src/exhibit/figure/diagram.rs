//! A causal diagram: nodes in ranks, and the arrows between them.

use crate::exhibit::Rich;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    /// From causes to effects, each in the order that crosses the fewest arrows.
    pub ranks: Vec<Vec<Stop>>,
    /// Whether ranks follow each other downwards, if the author chose.
    pub runs_down: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub label: Rich,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Observed,
    Unobserved,
    /// Held fixed.
    Controlled,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arrow {
    /// The nodes at its tail and its head.
    pub ends: [usize; 2],
    pub is_two_way: bool,
    pub is_dashed: bool,
    pub label: Rich,
}

/// What stands in a rank: a node, or an arrow that passes through on its way, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Node(usize),
    Passing(usize),
}

impl Diagram {
    fn positions(&self, stop: Stop) -> impl Iterator<Item = [usize; 2]> {
        self.ranks
            .iter()
            .zip(0..)
            .filter_map(move |(stops, rank)| Some([rank, stops.iter().position(|it| *it == stop)?]))
    }

    /// The rank of a node, and its index there.
    pub fn position(&self, node: usize) -> [usize; 2] {
        self.positions(Stop::Node(node)).next().unwrap_or_default()
    }

    /// The positions that an arrow visits, one in each rank, from the earliest.
    pub fn course(&self, arrow: usize) -> Vec<[usize; 2]> {
        let ends = self.arrows[arrow].ends.map(|node| self.position(node));
        let mut course = Vec::from_iter(self.positions(Stop::Passing(arrow)).chain(ends));
        course.sort_unstable();
        course
    }
}
