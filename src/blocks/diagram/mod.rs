//! `{diagram}`: a causal diagram from lines such as `ability -> schooling -> wage`.

mod lines;
mod ranks;

use std::sync::Arc;

use indexmap::IndexMap;

use self::lines::Graph;
use super::plot::ALT;
use super::{Block, Context, Kind, Shown};
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Field, Key, Map, takes};
use crate::exhibit::figure::{Arrow, Diagram, Node, Size, Status};
use crate::exhibit::{Exhibit, Figure, Rich, label};
use crate::words::{Words, plots as say};

pub const KIND: Kind = Kind {
    name: "diagram",
    bare_key: Some(ARROWS.name()),
    definer: None,
    show_keys: &[&[&ARROWS, &UNOBSERVED, &CONTROLS, &LABELS, &DIRECTION, &ALT]],
    show,
};

const ARROWS: Key<Field> =
    Key::new("arrows", takes::field("lines such as `a -> b`"), "the diagram. Lines before the first key stand for it");
const UNOBSERVED: Key<Vec<Spanned<String>>> =
    Key::new("unobserved", takes::NAMES, "nodes to draw dashed, with their arrows").also(&["latent"]);
const CONTROLS: Key<Vec<Spanned<String>>> = Key::new("controls", takes::NAMES, "nodes to draw in a box, as held fixed");
const LABELS: Key<Map> =
    Key::new("labels", takes::map("`node: Markdown`"), "the words to show for a node").otherwise("its name");
const DIRECTION: Key<bool> =
    Key::new("direction", takes::choice(&[("right", false), ("down", true)]), "where effects lie")
        .otherwise("`right`, unless `down` fits better");

const LONGEST_LABEL: usize = 80;

fn show(block: &Block, context: &Context) -> Result<Shown> {
    let body = &block.body;
    let field = ARROWS.value(body)?;
    let mut graph = lines::read(&field)?;
    for (key, status) in [(UNOBSERVED, Status::Unobserved), (CONTROLS, Status::Controlled)] {
        for name in key.get(body)?.unwrap_or_default() {
            graph.mark(graph.find(&name)?, status, name.span)?;
        }
    }
    for (name, words) in LABELS.entries(body)? {
        let node = graph.find(&name)?;
        graph.nodes[node].0 = words.text()?;
    }
    let mut diagram = labelled(graph, context)?;
    diagram.ranks = ranks::arrange(&diagram).map_err(|error| error.at(field.span))?;
    diagram.runs_down = DIRECTION.get(body)?;
    let alt = match ALT.get(body)? {
        Some(text) => context.with_values(text)?.plain(),
        None => description(&diagram, context.words()),
    };
    let figure = Figure {
        panels: Vec::new(),
        diagram: Some(diagram),
        legends: Vec::new(),
        is_sequence: false,
        size: Size { width: 1.0, height: None, columns: None, room: 1.0 },
        alt,
        notes: Vec::new(),
        words: context.words().clone(),
    };
    Ok(Shown::of([Exhibit::Figure(Arc::new(figure))]))
}

fn labelled(graph: Graph, context: &Context) -> Result<Diagram> {
    let label = |typed: Spanned<String>| {
        let (span, label) = (typed.span, context.with_values(typed)?);
        if label.plain().chars().count() > LONGEST_LABEL {
            return Err(Code::Limit
                .error(format!("a label in a diagram can have {LONGEST_LABEL} characters"))
                .at(span));
        }
        Ok(label)
    };
    let mut diagram = Diagram::default();
    for (typed, status) in graph.nodes.into_values() {
        diagram.nodes.push(Node { label: label(typed)?, status });
    }
    for (arrow, typed) in graph.arrows {
        let is_dashed = arrow.is_dashed || diagram.nodes[arrow.ends[0]].status == Status::Unobserved;
        diagram.arrows.push(Arrow { is_dashed, label: typed.map_or(Ok(Rich::default()), label)?, ..arrow });
    }
    Ok(diagram)
}

/// Every arrow and every node, in words.
fn description(diagram: &Diagram, words: &Words) -> String {
    let name = |node: usize| diagram.nodes[node].label.plain();
    let mut sentences = vec![words.get(say::DIAGRAM).to_owned()];
    let mut effects: IndexMap<(usize, bool, bool), Vec<String>> = IndexMap::new();
    for Arrow { ends: [tail, head], is_two_way, is_dashed, label } in &diagram.arrows {
        let effect = if label.is_empty() { name(*head) } else { format!("{} ({})", name(*head), label.plain()) };
        effects.entry((*tail, *is_two_way, *is_dashed)).or_default().push(effect);
    }
    for ((tail, is_two_way, is_dashed), heads) in effects {
        let phrase = match (is_two_way, is_dashed) {
            (true, _) => say::SHARES_CAUSE,
            (false, true) => say::DASHED_ARROWS_FROM,
            (false, false) => say::ARROWS_FROM,
        };
        sentences.push(words.fill_for_count(
            phrase,
            heads.len(),
            &[("from", &name(tail)), ("to", &words.list(&heads))],
        ));
    }
    let is_alone = |node: usize| diagram.arrows.iter().all(|arrow| !arrow.ends.contains(&node));
    let has = |node: usize, status: Status| diagram.nodes[node].status == status;
    let remarks: [(_, &dyn Fn(usize) -> bool); 3] = [
        (say::UNOBSERVED, &|node| has(node, Status::Unobserved)),
        (say::CONTROLLED, &|node| has(node, Status::Controlled)),
        (say::UNCONNECTED, &is_alone),
    ];
    for (phrase, applies) in remarks {
        let names: Vec<String> = (0..diagram.nodes.len()).filter(|node| applies(*node)).map(name).collect();
        if !names.is_empty() {
            sentences.push(words.fill(phrase, &[("names", &words.list(&names))]));
        }
    }
    Vec::from_iter(sentences.iter().map(|sentence| label::capitalized(sentence))).join(" ")
}
