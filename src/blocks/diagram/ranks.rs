//! Sorts nodes into ranks and orders each rank, by the method of Sugiyama, Tagawa and Toda (1981).

use crate::diagnostic::{Code, Result};
use crate::exhibit::figure::{Diagram, Stop};

const MOST_RANKS: usize = 14;

/// For each rank but the last, the pairs of stops that are joined between it and the next.
type Links = Vec<Vec<[Stop; 2]>>;

pub fn arrange(diagram: &Diagram) -> Result<Vec<Vec<Stop>>> {
    let forward = forward_arrows(diagram);
    let ranks = ranks(diagram.nodes.len(), &forward);
    let count = ranks.iter().max().map_or(0, |last| last + 1);
    if count > MOST_RANKS {
        return Err(
            Code::Limit.error(format!("this has a path of {count} nodes, and a diagram has room for {MOST_RANKS}"))
        );
    }
    let (mut stops, mut links) = (vec![Vec::new(); count], vec![Vec::new(); count - 1]);
    ranks.iter().enumerate().for_each(|(node, rank)| stops[*rank].push(Stop::Node(node)));
    for (arrow, &[tail, head]) in forward.iter().enumerate() {
        let mut last = Stop::Node(tail);
        for rank in ranks[tail] + 1..=ranks[head] {
            let next = if rank == ranks[head] { Stop::Node(head) } else { Stop::Passing(arrow) };
            if next != Stop::Node(head) {
                stops[rank].push(next);
            }
            links[rank - 1].push([std::mem::replace(&mut last, next), next]);
        }
    }
    Ok(untangled(stops, &links))
}

/// The ends of each arrow, turned round where it would close a cycle. Two-way arrows yield to the others.
fn forward_arrows(diagram: &Diagram) -> Vec<[usize; 2]> {
    let count = diagram.nodes.len();
    let mut reaches: Vec<Vec<bool>> = (0..count).map(|from| (0..count).map(|to| from == to).collect()).collect();
    let mut forward: Vec<[usize; 2]> = diagram.arrows.iter().map(|arrow| arrow.ends).collect();
    let mut order: Vec<usize> = (0..forward.len()).collect();
    order.sort_by_key(|arrow| diagram.arrows[*arrow].is_two_way);
    for arrow in order {
        if reaches[forward[arrow][1]][forward[arrow][0]] {
            forward[arrow].reverse();
        }
        let [tail, head] = forward[arrow];
        let onward = reaches[head].clone();
        for row in reaches.iter_mut().filter(|row| row[tail]) {
            row.iter_mut().zip(&onward).for_each(|(known, new)| *known |= new);
        }
    }
    forward
}

/// Each node comes after its causes. One with more effects than causes then moves up to its first effect.
fn ranks(count: usize, arrows: &[[usize; 2]]) -> Vec<usize> {
    let mut ranks = vec![0; count];
    for [tail, head] in arrows.repeat(count) {
        ranks[head] = usize::max(ranks[head], ranks[tail] + 1);
    }
    for node in (0..count).cycle().take(count * count) {
        let effects: Vec<usize> =
            arrows.iter().filter(|[tail, _]| *tail == node).map(|[_, head]| ranks[*head]).collect();
        if effects.len() > arrows.iter().filter(|[_, head]| *head == node).count() {
            ranks[node] = effects.into_iter().min().unwrap_or(1) - 1;
        }
    }
    ranks
}

fn index_in(rank: &[Stop], stop: Stop) -> usize {
    rank.iter().position(|other| *other == stop).unwrap_or(0)
}

/// How many pairs of links cross after this rank.
fn crossings(stops: &[Vec<Stop>], links: &Links, rank: usize) -> usize {
    let Some(links) = links.get(rank) else { return 0 };
    let ends: Vec<[usize; 2]> =
        links.iter().map(|[a, b]| [index_in(&stops[rank], *a), index_in(&stops[rank + 1], *b)]).collect();
    ends.iter().map(|one| ends.iter().filter(|other| one[0] < other[0] && one[1] > other[1]).count()).sum()
}

/// Sweeps back and forth, sorting each rank by the mean position of its neighbours, and keeps the best order.
fn untangled(mut stops: Vec<Vec<Stop>>, links: &Links) -> Vec<Vec<Stop>> {
    let total = |stops: &[Vec<Stop>]| (0..links.len()).map(|rank| crossings(stops, links, rank)).sum::<usize>();
    let mut best = (total(&stops), stops.clone());
    for sweep in 0..12 {
        if best.0 == 0 {
            break;
        }
        let own = 1 - sweep % 2;
        for step in 0..links.len() {
            let gap = if own == 1 { step } else { links.len() - 1 - step };
            let (fixed, before) = (stops[gap + 1 - own].clone(), stops[gap + own].clone());
            stops[gap + own].sort_by_cached_key(|stop| {
                let joined = links[gap].iter().filter(|link| link[own] == *stop);
                let positions: Vec<usize> = joined.map(|link| 1000 * index_in(&fixed, link[1 - own])).collect();
                positions.iter().sum::<usize>().checked_div(positions.len()).unwrap_or(1000 * index_in(&before, *stop))
            });
        }
        swap_neighbours(&mut stops, links, sweep % 4 >= 2);
        if total(&stops) < best.0 {
            best = (total(&stops), stops.clone());
        }
    }
    best.1
}

/// Swaps two neighbours wherever that saves a crossing. Swaps that cost nothing can lead out of a dead end.
fn swap_neighbours(stops: &mut [Vec<Stop>], links: &Links, swaps_ties: bool) {
    for rank in 0..stops.len() {
        let around =
            |stops: &[Vec<Stop>]| crossings(stops, links, rank) + crossings(stops, links, rank.wrapping_sub(1));
        let mut least = around(stops);
        for index in 1..stops[rank].len() {
            stops[rank].swap(index - 1, index);
            match around(stops) {
                count if count < least || (swaps_ties && count == least && count > 0) => least = count,
                _ => stops[rank].swap(index - 1, index),
            }
        }
    }
}
