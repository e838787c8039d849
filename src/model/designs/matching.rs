//! Weighting and matching on the propensity score: treated rows against others that are made like them.

use std::fmt;

use crate::diagnostic::{Code, Diagnostic};
use crate::estimate::designs::{Balance, Estimand, Matches, Weighting};
use crate::estimate::{self, Covariance, Failure, Problem, Reference, Source, Unsupported, largest_size};
use crate::expr::digits;
use crate::model::estimators::binary::Curve;
use crate::model::estimators::logit::{LOGIT, Logistic};
use crate::model::fit::Findings;
use crate::model::research_design::{DesignFit, ResearchDesign, Study, Verdict};
use crate::model::sample::Reason;
use crate::syntax::{Expr, r};
use crate::words::{Phrase, Words, comparisons as phrase};

const TRIMMED: Reason = Reason::Design { cause: phrase::LOST_TO_TRIMMING, groups: 0 };

#[derive(Clone, Debug)]
pub struct Match {
    pub treated: [Expr; 1],
    pub method: MatchMethod,
    pub estimand: Estimand,
    /// Rows whose score is nearer than this to 0 or 1 are left out.
    pub trim: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchMethod {
    Augmented,
    Normalised,
    Nearest,
}

#[derive(Debug)]
pub struct MatchFindings {
    pub settings: Match,
    /// The other rows, and then the treated, as in each pair below.
    pub rows: [usize; 2],
    /// How many equally weighted rows would be as precise.
    pub effective_rows: [f64; 2],
    /// The fewest clusters that either group has, if there are clusters.
    pub fewest_clusters: Option<usize>,
    pub pairs: Option<usize>,
    /// Of each control that varies, by its column's index.
    pub balance: Vec<(usize, Balance)>,
    pub scores: [Vec<f64>; 2],
}

impl Match {
    pub const METHODS: [(&str, MatchMethod); 3] =
        [("aipw", MatchMethod::Augmented), ("ipw", MatchMethod::Normalised), ("nearest", MatchMethod::Nearest)];
    pub const ESTIMANDS: [(&str, Estimand); 2] = [("att", Estimand::Treated), ("ate", Estimand::All)];

    fn refusal(&self, message: String, hint: &str) -> Diagnostic {
        Code::Estimation.error(message).at(self.treated[0].span).hint(hint)
    }

    /// Each row's chance of treatment, or else the rows that must first be left out.
    fn scores(&self, study: &Study, treated: &[f64]) -> Result<Result<Vec<f64>, Verdict>, Failure> {
        let logit = Problem { outcome: treated, family: Some(&LOGIT), ..study.problem.clone() };
        let leave =
            |cause: &'static Phrase, rows: Vec<usize>| Verdict::LeaveOut(Reason::Design { cause, groups: 0 }, rows);
        let may_trim = self.trim.is_some() && !study.sample.losses.iter().any(|loss| loss.reason.is_like(&TRIMMED));
        let fit = match estimate::fit(&logit, study.control) {
            // Rows that are like no treated one would get no weight in any case.
            Err(Failure::Separated { rows, .. }) if (1..treated.len()).contains(&rows.len()) => {
                let is_needed = |row: &&usize| self.estimand == Estimand::All || treated[**row] == 1.0;
                return match rows.iter().find(is_needed).filter(|_| self.trim.is_none()) {
                    Some(&row) => Err(self.no_overlap(study, treated, row).into()),
                    None => Ok(Err(leave(phrase::LOST_WITHOUT_OVERLAP, rows))),
                };
            }
            Err(Failure::Separated { .. } | Failure::LikelihoodDiverged) => {
                let message = format!("there is no overlap: the controls predict `{}` perfectly", self.treated[0]);
                return Err(self.refusal(message, "leave out the control that gives the treatment away").into());
            }
            fitted => fitted?,
        };
        let mut scores = logit.predictors(&fit.coefficients, &[]);
        scores.iter_mut().for_each(|value| *value = Logistic::cdf_and_density(*value).0);
        let limit = self.trim.filter(|_| may_trim).unwrap_or(0.0);
        let extreme = Vec::from_iter((0..scores.len()).filter(|&row| !(limit..=1.0 - limit).contains(&scores[row])));
        if extreme.len() == scores.len() {
            let message = format!("there is no overlap: no row has a score between {limit} and {}", 1.0 - limit);
            return Err(self.refusal(message, "give a smaller `trim`").into());
        }
        Ok(if extreme.is_empty() { Ok(scores) } else { Err(leave(phrase::LOST_TO_TRIMMING, extreme)) })
    }

    fn no_overlap(&self, study: &Study, treated: &[f64], row: usize) -> Diagnostic {
        let (own, other) = if treated[row] == 1.0 { ("treated", "untreated") } else { ("untreated", "treated") };
        let message =
            format!("there is no overlap: no {other} row is like some {own} ones, such as {}", study.describe_row(row));
        self.refusal(message, "use coarser controls, or leave out such rows with `trim: 0.05`")
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (method, estimand) = (Match::METHODS[self.method as usize].0, Match::ESTIMANDS[self.estimand as usize].0);
        write!(f, "{method}(treated = {}, estimand = {estimand}", self.treated[0])?;
        self.trim.map_or(Ok(()), |trim| write!(f, ", trim = {trim}"))?;
        f.write_str(")")
    }
}

impl ResearchDesign for Match {
    fn name(&self, words: &Words) -> String {
        words.get([phrase::AIPW, phrase::IPW, phrase::MATCHING][self.method as usize]).into()
    }

    fn summary(&self, words: &Words) -> String {
        let whose = words.get([phrase::FOR_THE_TREATED, phrase::FOR_ALL][self.estimand as usize]);
        words.fill(
            [phrase::AIPW_NOTE, phrase::IPW_NOTE, phrase::MATCHING_NOTE][self.method as usize],
            &[("whose", &whose)],
        )
    }

    fn variables(&self) -> &[Expr] {
        &self.treated
    }

    fn examine(&self, study: &Study) -> Result<Verdict, Failure> {
        let (problem, name) = (study.problem, &self.treated[0]);
        let flags = study.flags(0, name)?;
        let treated = Vec::from_iter(study.sample.rows().map(|row| flags[row]));
        let members = [0.0, 1.0].map(|group| Vec::from_iter((0..treated.len()).filter(|&row| treated[row] == group)));
        if let Some(group) = members.iter().position(Vec::is_empty) {
            let message = format!("there is no comparison: `{name}` is {} in every row that is left", 1 - group);
            return Err(self.refusal(message, "it takes some rows that are treated, and some that are not").into());
        }
        let bytes = 8.0 * problem.rows() as f64 * (problem.regressors.len() + 16) as f64;
        study.control.reserve(bytes, || "weighting by a propensity score".into())?;
        let scores = match self.scores(study, &treated)? {
            Ok(scores) => scores,
            Err(verdict) => return Ok(verdict),
        };
        let weighting = Weighting::new(problem, &treated, &scores, self.estimand);
        let matches = (self.method == MatchMethod::Nearest).then(|| match self.estimand {
            Estimand::Treated => Matches::in_pairs(&treated, &scores),
            Estimand::All => Matches::with_replacement(&treated, &scores),
        });
        let (difference, weights) = match &matches {
            Some(matches) => weighting.matched(matches),
            None if self.method == MatchMethod::Normalised => (weighting.normalised(), weighting.weights()),
            None => (weighting.augmented(), weighting.weights()),
        };
        let (variance, clusters) = (difference.variance(study.clusters.first().copied()), study.clusters.first());
        if !(variance + difference.estimate).is_finite() {
            return Err(Failure::OutOfRange);
        }
        let mut covariance = Covariance::from_entries(1, Reference::Normal, |_, _| variance);
        let count = |rows: &Vec<usize>| clusters.map(|all| all.levels_among(rows));
        let used =
            members.each_ref().map(|rows| Vec::from_iter(rows.iter().copied().filter(|&row| weights[row] > 0.0)));
        if let Some(rows) = used.iter().find(|rows| rows.len() == 1) {
            covariance.withhold(0, Unsupported::Row(rows[0]));
        } else if let Some(rows) = used.iter().find(|rows| count(rows) == Some(1)) {
            covariance.withhold(0, Unsupported::Cluster { way: 0, row: rows[0] });
        } else if variance.sqrt() <= 1e-12 * largest_size(problem.outcome) {
            covariance.withhold(0, Unsupported::Rounding);
        }
        let effective = |rows: &Vec<usize>| {
            let [sum, squares] = [1, 2].map(|power| rows.iter().map(|&row| weights[row].powi(power)).sum::<f64>());
            sum * sum / squares
        };
        let balance = |(index, source): (usize, &Source)| Some((index, weighting.balance(source, &weights)?));
        let findings = MatchFindings {
            settings: self.clone(),
            rows: members.each_ref().map(Vec::len),
            effective_rows: members.each_ref().map(effective),
            fewest_clusters: used.iter().filter_map(count).min(),
            pairs: matches.filter(|_| self.estimand == Estimand::Treated).map(|matches| matches.count()),
            balance: problem.regressors.iter().enumerate().filter_map(balance).collect(),
            scores: members.each_ref().map(|rows| rows.iter().map(|&row| scores[row]).collect()),
        };
        let (names, estimates) = (vec!["difference".into()], vec![difference.estimate]);
        Ok(Verdict::Fitted(Box::new(DesignFit {
            names,
            estimates,
            covariance,
            residual_df: treated.len() - 1,
            findings,
        })))
    }

    fn parameter_label(&self, _: &str, words: &Words) -> String {
        words.get(phrase::TREATED_LESS_OTHERS).into()
    }
}

impl MatchFindings {
    /// In standard deviations: before, and after.
    pub fn largest_imbalance(&self) -> [f64; 2] {
        let largest = |size: fn(&Balance) -> f64| self.balance.iter().map(|(_, it)| size(it).abs()).fold(0.0, f64::max);
        [largest(|balance| balance.before), largest(|balance| balance.after)]
    }
}

impl Findings for MatchFindings {
    fn notes(&self, words: &Words) -> Vec<String> {
        let mut notes = vec![match self.pairs {
            Some(pairs) => {
                let [others, treated] = self.rows.map(|rows| digits::count(rows - pairs));
                words.fill(
                    phrase::PAIR_COUNTS,
                    &[("pairs", &digits::count(pairs)), ("treated", &treated), ("others", &others)],
                )
            }
            None => {
                let counted =
                    |group: usize| [self.rows[group], self.effective_rows[group].round() as usize].map(digits::count);
                let ([others, as_others], [treated, as_treated]) = (counted(0), counted(1));
                let values: [(&str, &dyn fmt::Display); 4] =
                    [("treated", &treated), ("others", &others), ("first", &as_treated), ("second", &as_others)];
                words.fill(phrase::GROUP_COUNTS, &values)
            }
        }];
        let [before, after] = self.largest_imbalance().map(|size| digits::fixed(size, 2));
        notes.push(words.fill(phrase::BALANCE_NOTE, &[("before", &before), ("after", &after)]));
        notes
    }

    fn in_r(&self) -> Result<(&'static str, Vec<String>), &'static str> {
        let Match { method, estimand, trim, .. } = self.settings;
        let mut arguments =
            vec![r::text(Match::METHODS[method as usize].0), r::text(Match::ESTIMANDS[estimand as usize].0)];
        arguments.extend(trim.map(|trim| format!("trim = {}", r::number(trim))));
        if method == MatchMethod::Nearest {
            let matches = if estimand == Estimand::Treated { "nearest_pairs" } else { "nearest_rows" };
            arguments.push(format!("matches = {matches}"));
        }
        Ok(("propensity_difference", arguments))
    }
}
