//! What every kind of comparison needs: groups that exist, and the values of other variables to state it at.

use crate::interpret::claim::{ASIDE, Claim, Comparisons, ESSENTIAL, Form, Lead, Rank, Reach, Role};
use crate::interpret::compute;
use crate::interpret::request::Choices;
use crate::interpret::variables::{
    Change, Design, Measure, ModelVariables, Profile, Setting, Shape, Variable, changed, distinct, merged,
};

/// With more levels of a partner than this, only those with the least and the greatest difference are named.
const MOST_CONDITIONS: usize = 4;
/// How many levels to try, from each end of a ranking, for one that can be compared.
pub(super) const MOST_TRIES: usize = 12;
/// How many of a wide model's other variables are each checked for overlap.
const MOST_CHECKED: usize = 64;

/// The statements that the templates have words for, beyond the plain ones.
#[derive(Clone, Copy)]
pub struct Repertoire {
    pub jump: bool,
    pub periods: bool,
}

#[derive(Clone)]
pub struct Chooser<'a> {
    pub variables: &'a ModelVariables,
    pub choices: &'a Choices,
    pub(super) repertoire: Repertoire,
    /// The typical profile, with the author's values.
    pub(super) base: Profile,
    pub(super) pinned: Change,
    /// Whether differences are means over the sample.
    pub(super) averages: bool,
    /// Whether one such mean covers all the levels of the partners.
    pools: bool,
    design: Design,
    followers: Vec<usize>,
}

/// Two settings of a variable, under some values of others.
pub(super) type Pair = (Change, [Setting; 2]);

impl<'a> Chooser<'a> {
    pub fn new(variables: &'a ModelVariables, choices: &'a Choices, repertoire: Repertoire) -> Chooser<'a> {
        let pinned = choices.pinned();
        let base = if pinned.is_empty() {
            variables.typical.clone()
        } else {
            variables.nearest_supported(&variables.typical, &pinned)
        };
        let is_nonlinear = variables.needs_profile() || variables.outcome.measure == Measure::Index;
        let is_one_factor = variables.len() == 1 && variables[0].levels().is_some() && !variables.has_fixed_effects();
        let averages = is_nonlinear && !is_one_factor && pinned.is_empty() && variables.has_whole_sample();
        let (design, followers) = (Design::Alike, Vec::new());
        Chooser { variables, choices, repertoire, base, pinned, averages, pools: false, design, followers }
    }

    pub(super) fn about(&self, index: usize) -> Chooser<'a> {
        let followers = self.variables.followers(index);
        let design = self.variables.design(index, &[&followers[..], &self.variables[index].partners].concat());
        Chooser { design, followers, ..self.clone() }
    }

    pub(super) fn at_profiles(&self) -> Chooser<'a> {
        Chooser { averages: false, ..self.clone() }
    }

    pub(super) fn overall(&self) -> Option<Chooser<'a>> {
        let can_average = self.pinned.is_empty() && self.variables.has_whole_sample();
        can_average.then(|| Chooser { averages: true, pools: true, ..self.clone() })
    }

    pub(super) fn blank(&self) -> Comparisons {
        let lead = Lead { design: self.design, followers: self.followers.clone(), ..Lead::default() };
        Comparisons { claims: Vec::new(), lead }
    }

    /// Fixed effects hide every level, and undoing a log would not give the mean.
    pub(super) fn gives_levels(&self) -> bool {
        !self.variables.has_fixed_effects() && !matches!(self.variables.outcome.measure, Measure::Log(_))
    }

    /// The predictions at the author's values; else at zero if the data reach it; else at typical values.
    pub fn baseline(&self) -> Comparisons {
        let mut given: Vec<usize> = (0..self.variables.len()).collect();
        given.sort_by_key(|index| !self.choices.at.contains_key(index));
        let claim = |role: Role, profile: &Profile, rank: Rank| Claim::prediction(role, profile, given.clone(), rank);
        let claims = if self.variables.has_fixed_effects() {
            Vec::new()
        } else if given.is_empty() {
            vec![claim(Role::Mean, &Vec::new(), ESSENTIAL)]
        } else if !self.choices.at.is_empty() {
            let changes = self.choices.crossed(&self.choices.at.keys().copied().collect::<Vec<_>>());
            changes.iter().map(|change| claim(Role::Chosen, &changed(&self.base, change), ESSENTIAL)).collect()
        } else if !self.gives_levels() {
            Vec::new()
        } else if let Some(zeros) = self.zeros() {
            vec![claim(Role::Zero, &zeros, ASIDE)]
        } else {
            let typical = self.variables.supported(&self.base, &[Vec::new()]);
            typical.iter().flatten().map(|profile| claim(Role::Typical, profile, ASIDE)).collect()
        };
        Comparisons { claims, lead: Lead::default() }
    }

    /// The profile that the intercept predicts for, if it lies within the data.
    fn zeros(&self) -> Option<Profile> {
        let zero = |variable: &Variable| match &variable.shape {
            Shape::Levels(levels) => Some(Setting::Level(levels.reference)),
            Shape::Number(spread) => spread.allows(0.0).then_some(Setting::Number(0.0)),
        };
        let profile: Profile = self.variables.iter().map(zero).collect::<Option<_>>()?;
        let prediction = self.variables.predict(std::slice::from_ref(&profile)).ok()?.pop()?;
        let is_intercept = self.variables.model.coefficients().first()?.parts.is_empty()
            && prediction.gradient().ok()?[1..].iter().all(|entry| *entry == 0.0);
        let exists = self.variables.has_row_near(&Vec::from_iter(profile.iter().copied().enumerate()));
        (is_intercept && exists && !self.variables.needs_profile()).then_some(profile)
    }

    /// The author's own comparison.
    pub fn custom(&self, sides: &[Change; 2]) -> Comparisons {
        let indices = || sides.iter().flatten().map(|(index, _)| *index);
        let shared = merged(&self.pinned, &indices().map(|index| (index, self.base[index])).collect::<Change>());
        let changes = sides.each_ref().map(|side| merged(&shared, side));
        let profiles = self.variables.supported(&self.base, &changes).unwrap_or_else(|| self.regardless(&changes));
        let varied = distinct(indices().filter(|&index| profiles[0][index] != profiles[1][index]));
        let chooser = self.at_profiles().about(varied[0]);
        let mut claim = chooser.claim(Form::Contrast, (profiles, Reach::Whole), varied);
        claim.given = distinct(indices().filter(|index| !claim.varied.contains(index)).chain(claim.given));
        let lead = Lead { design: chooser.design, ..Lead::default() };
        Comparisons { claims: vec![claim], lead }
    }

    /// A setting of the subject, with whatever follows from it, under a condition.
    pub(super) fn side(&self, condition: &Change, index: usize, setting: Setting) -> Change {
        merged(condition, &self.variables.with_followers(index, setting, &self.followers))
    }

    /// Profiles that make these changes in `index`, agree in all else, and have rows near them. An author's own values
    /// may leave the data.
    pub(super) fn find(&self, index: usize, changes: &[Change]) -> Option<(Vec<Profile>, Reach)> {
        self.find_if(index, changes, |changes| self.overlap(index, changes))
    }

    /// `may_be_partial` is asked when no rows share all the other values.
    pub(super) fn find_if(
        &self,
        index: usize,
        changes: &[Change],
        may_be_partial: impl Fn(&[Change]) -> bool,
    ) -> Option<(Vec<Profile>, Reach)> {
        let changes: Vec<Change> = changes.iter().map(|change| merged(&self.pinned, change)).collect();
        if self.averages {
            let profiles = self.variables.supported_in(&self.base, &changes, std::iter::empty());
            return profiles.filter(|_| may_be_partial(&changes)).map(|profiles| (profiles, Reach::Average));
        }
        if let Some(profiles) = self.variables.supported(&self.base, &changes) {
            return Some((profiles, Reach::Whole));
        }
        let partners = self.variables[index].partners.iter().copied();
        let listed = changes.first()?.iter().map(|(set, _)| *set).chain(partners.clone()).collect();
        let partial = self.variables.supported_in(&self.base, &changes, partners);
        if let Some(profiles) = partial.filter(|_| !self.variables.needs_profile() && may_be_partial(&changes)) {
            return Some((profiles, Reach::Partial(listed)));
        }
        let is_authored = !self.pinned.is_empty() || self.variables.lead(index).codebook.step.is_some();
        is_authored.then(|| (self.regardless(&changes), Reach::Whole))
    }

    /// Whether each other variable, taken alone, has a value at which both sides of each pair occur.
    fn overlap(&self, index: usize, changes: &[Change]) -> bool {
        changes.chunks(2).all(|pair| self.without_overlap(index, pair).next().is_none())
    }

    /// The other variables that have no one value at which all these changes occur.
    pub(super) fn without_overlap(&self, index: usize, changes: &[Change]) -> impl Iterator<Item = usize> {
        let others = (0..self.base.len()).filter(move |other| *other != index && !self.design.covers(*other));
        let lacks = |other: &usize| self.variables.supported_in(&self.base, changes, [*other].into_iter()).is_none();
        others.take(MOST_CHECKED).filter(lacks)
    }

    fn regardless(&self, changes: &[Change]) -> Vec<Profile> {
        changes.iter().map(|change| changed(&self.base, change)).collect()
    }

    pub(super) fn claim(&self, form: Form, (profiles, reach): (Vec<Profile>, Reach), varied: Vec<usize>) -> Claim {
        let is_partner = |index: usize| varied.iter().any(|own| self.variables[*own].partners.contains(&index));
        let is_unusual = |index: usize| {
            profiles[0][index] != self.base[index] || self.choices.at.get(&index).is_some_and(|values| values.len() > 1)
        };
        let matters = |index: &usize| match reach {
            Reach::Average => Some(*index) == self.moderator(varied[0]),
            Reach::Partial(_) => is_partner(*index),
            Reach::Whole => {
                is_partner(*index)
                    || self.variables.needs_profile() && is_unusual(*index)
                    || self.excludes(varied[0], *index)
            }
        };
        let others = (0..self.base.len()).filter(|index| !varied.contains(index) && !self.followers.contains(index));
        Claim { form, given: others.filter(matters).collect(), profiles, varied, reach, rank: ESSENTIAL }
    }

    /// Whether two dummies are never 1 together, so that one can be compared only where the other is 0.
    fn excludes(&self, index: usize, other: usize) -> bool {
        let both = [index, other].map(|dummy| (dummy, Setting::Level(1)));
        let is_dummy = |dummy: usize| self.variables[dummy].is_binary() && self.variables[dummy].originals.len() == 1;
        self.base.len() <= MOST_TRIES && is_dummy(index) && is_dummy(other) && !self.variables.has_row_near(&both)
    }

    /// A claim for each pair that exists, with one base for all if there is one. Each gives way to those before it.
    pub(super) fn compare(&self, form: Form, index: usize, pairs: &[Pair]) -> Vec<Claim> {
        let sides = |(condition, settings): &Pair| settings.map(|setting| self.side(condition, index, setting));
        let changes: Vec<Change> = pairs.iter().flat_map(sides).collect();
        let together = (pairs.len() > 1).then(|| self.find_if(index, &changes, |_| false)).flatten();
        let found = changes.chunks(2).enumerate().filter_map(|(nth, pair)| match &together {
            Some((profiles, reach)) => Some((profiles[2 * nth..][..2].to_vec(), reach.clone())),
            None => self.find(index, pair),
        });
        let claim =
            |(nth, found): (usize, _)| Claim { rank: nth.min(8) as Rank, ..self.claim(form, found, vec![index]) };
        found.enumerate().map(claim).collect()
    }

    /// The partner whose values to go through: one with levels if there is one, and never one that the author fixed.
    fn moderator(&self, index: usize) -> Option<usize> {
        let variables = self.variables;
        let can_split = |other: &usize| variables[*other].levels().is_some_and(|it| it.observed <= MOST_CONDITIONS);
        let free = variables[index].partners.iter().copied().filter(|other| !self.choices.at.contains_key(other));
        free.filter(|other| !self.pools && !self.followers.contains(other) && (!self.averages || can_split(other)))
            .min_by_key(|&other| (!variables[other].is_binary(), variables[other].levels().is_none()))
    }

    /// The variables for which the author lists several values, if a difference in `index` depends on them.
    pub(super) fn listed(&self, index: usize) -> Vec<usize> {
        let partners = &self.variables[index].partners;
        let matters = |other: usize| other != index && (self.variables.needs_profile() || partners.contains(&other));
        let several = self.choices.at.iter().filter(|(other, values)| values.len() > 1 && matters(**other));
        several.map(|(other, _)| *other).collect()
    }

    /// The values of other variables at which to state the difference `pair` in `index`.
    pub(super) fn conditions(&self, lead: &mut Lead, index: usize, pair: [Setting; 2]) -> Vec<Change> {
        let (listed, moderator) = (self.listed(index), self.moderator(index));
        if !self.averages || moderator.is_some() {
            lead.depends_on.extend(&self.variables[index].partners);
        }
        let Some(other) = moderator.filter(|_| listed.is_empty()) else { return self.choices.crossed(&listed) };
        let sides = |setting: Setting| pair.map(|side| self.side(&vec![(other, setting)], index, side));
        let exists = |setting: &Setting| self.find(index, &sides(*setting)).is_some();
        let mut settings = self.variables[other].contrasting();
        if let Some(spread) = self.variables[other].spread().filter(|_| self.variables[index].levels().is_some()) {
            // Both levels must occur there, which may be only nearer the middle.
            let at = |share: f64| Setting::Number(spread.round_quantile(share));
            let inward = [[0.1, 0.25, 0.4, 0.5, 0.6], [0.9, 0.75, 0.6, 0.5, 0.4]];
            for (setting, shares) in settings.iter_mut().zip(inward) {
                *setting = [*setting].into_iter().chain(shares.map(at)).find(exists).unwrap_or(*setting);
            }
        } else if settings.len() > MOST_CONDITIONS {
            lead.extremes_of = Some(settings.len());
            let ranked = self.ranked(&settings, sides).into_iter();
            let ends = [ranked.clone().take(MOST_TRIES).find(exists), ranked.rev().take(MOST_TRIES).find(exists)];
            settings = ends.into_iter().flatten().collect();
        }
        settings.dedup();
        settings.into_iter().map(|setting| vec![(other, setting)]).collect()
    }

    /// The settings whose difference between two sides is estimable, from the least difference up.
    pub(super) fn ranked(&self, settings: &[Setting], sides: impl Fn(Setting) -> [Change; 2]) -> Vec<Setting> {
        const AT_ONCE: usize = 64;
        let mut ranked = Vec::new();
        for chunk in settings.chunks(AT_ONCE) {
            let changes: Vec<Change> = chunk.iter().flat_map(|setting| sides(*setting)).collect();
            let predictions = self.variables.predict(&self.regardless(&changes)).unwrap_or_default();
            let differences = predictions.chunks(2).map(|pair| compute::difference(self.variables, pair));
            let estimable = differences.zip(chunk).filter(|(difference, _)| difference.is_estimable());
            ranked.extend(estimable.map(|(difference, setting)| (difference.value, *setting)));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, setting)| setting).collect()
    }
}
