//! Puts every core to work on an article, whose pages Typst lays out one after another.
//!
//! Typst remembers how it set each paragraph, formula and table, wherever that falls. So other threads lay out later
//! stretches of the text alone and throw the pages away, and the real layout finds their parts done. No byte changes.

use std::ops::Range;

use comemo::Track;
use typst::World;
use typst::diag::{SourceResult, Warned};
use typst::engine::{Engine, Route, Sink, Traced};
use typst::foundations::{Content, NativeElement, Output, SequenceElem, StyleChain, StyledElem, Styles, Target};
use typst::introspection::{EmptyIntrospector, Introspector};
use typst::layout::BlockElem;
use typst::utils::Protected;
use typst_layout::PagedDocument;

/// About two pages. A shorter stretch is not worth a thread.
const LEAST_PIECES: usize = 200;

/// Gives what [`typst::compile`] would.
pub fn compile(world: &dyn World) -> Warned<SourceResult<PagedDocument>> {
    let evaluated = typst::compile::<Evaluated>(world).output;
    rayon::in_place_scope(|scope| {
        if let Ok(evaluated) = &evaluated {
            let pieces = count_pieces(&evaluated.content);
            let stretches = rayon::current_num_threads().min(pieces / LEAST_PIECES);
            for index in 1..stretches {
                let wanted = pieces * index / stretches..pieces * (index + 1) / stretches;
                scope.spawn(move |_| evaluated.rehearse(world, &wanted));
            }
        }
        typst::compile(world)
    })
}

/// A document before its layout.
struct Evaluated {
    content: Content,
    styles: Styles,
}

impl Output for Evaluated {
    fn target() -> Target {
        PagedDocument::target()
    }

    fn create(_: &mut Engine, content: &Content, styles: StyleChain) -> SourceResult<Self> {
        Ok(Evaluated { content: content.clone(), styles: styles.to_map() })
    }

    fn introspector(&self) -> &dyn Introspector {
        &EmptyIntrospector
    }
}

impl Evaluated {
    /// Lays some pieces out as Typst's first pass does. The real layout reports any fault.
    fn rehearse(&self, world: &dyn World, pieces: &Range<usize>) {
        let (mut sink, traced) = (Sink::new(), Traced::default());
        let mut engine = Engine {
            library: world.library(),
            world: world.track(),
            introspector: Protected::new(EmptyIntrospector.track()),
            traced: traced.track(),
            sink: sink.track_mut(),
            route: Route::default(),
        };
        _ = PagedDocument::create(&mut engine, &stretch(&self.content, pieces, &mut 0), StyleChain::new(&self.styles));
    }
}

/// The runs of words, formulas and blocks that follow one another.
fn count_pieces(content: &Content) -> usize {
    match (content.to_packed::<SequenceElem>(), content.to_packed::<StyledElem>()) {
        (Some(sequence), _) => sequence.children.iter().map(count_pieces).sum(),
        (_, Some(styled)) => count_pieces(&styled.child),
        _ => 1,
    }
}

/// Only the `wanted` pieces, in the styles that they have. `passed` counts those before this content.
fn stretch(content: &Content, wanted: &Range<usize>, passed: &mut usize) -> Content {
    let own = *passed..*passed + count_pieces(content);
    let is_within = wanted.start <= own.start && own.end <= wanted.end;
    let is_cut = !is_within && own.start < wanted.end;
    match (content.to_packed::<SequenceElem>(), content.to_packed::<StyledElem>()) {
        (Some(sequence), _) if is_cut => {
            Content::sequence(sequence.children.iter().map(|child| stretch(child, wanted, passed)))
        }
        (_, Some(styled)) if is_cut => {
            StyledElem::new(stretch(&styled.child, wanted, passed), styled.styles.clone()).pack()
        }
        _ => {
            *passed = own.end;
            if is_within {
                content.clone()
            } else if own.start < wanted.start && content.is::<BlockElem>() {
                // A template's blocks are told apart by how many came before, so earlier ones stay, empty.
                BlockElem::new().pack().spanned(content.span())
            } else {
                Content::empty()
            }
        }
    }
}
