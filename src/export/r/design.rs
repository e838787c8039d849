//! The R calls that fit a research design to `rows`.

use super::fit::Fit;
use super::script::Attempt;
use crate::estimate::designs::Estimand;
use crate::estimate::did::Comparison;
use crate::frame::Cell;
use crate::model::designs::did::{Did, DidFindings, DidMethod};
use crate::model::designs::matching::{Match, MatchFindings, MatchMethod};
use crate::model::designs::rd::{Rd, RdFindings};
use crate::model::designs::synth::SynthFindings;
use crate::syntax::r::{call, number, text};

impl Fit<'_> {
    pub fn design(&self, name: &str) -> Attempt<String> {
        let model = self.model;
        let fitted = (model.findings_of().map(|findings| self.did(findings)))
            .or_else(|| model.findings_of().map(|findings| Ok(self.rd(findings))))
            .or_else(|| model.findings_of().map(|findings| Ok(self.matching(findings))))
            .or_else(|| model.findings_of().map(|findings| Ok(self.synth(findings))))
            .unwrap_or_else(|| Err(format!("uses `method: {}`, which R has no call for", model.spec.estimator)))?;
        let level = (model.spec.level != 0.95).then(|| format!("{name}$level <- {}\n", number(model.spec.level)));
        Ok(format!("{name} <- {fitted}\n{}", level.unwrap_or_default()))
    }

    fn study(&self) -> String {
        let spec = &self.model.spec;
        let weights = spec.weights.iter().map(|weights| format!("weights = rows${}", self.variable(weights)));
        let clusters = spec.errors.clusters().iter().map(|way| {
            let keys = way.variables.iter().map(|key| format!("rows${}", self.variable(key)));
            format!("clusters = group_numbers({})", call("list", keys))
        });
        call("study_of", [self.formula().to_string(), "rows".into()].into_iter().chain(weights).chain(clusters))
    }

    fn columns(&self) -> impl Iterator<Item = String> {
        self.model.spec.design_variables().iter().map(|variable| format!("rows${}", self.variable(variable)))
    }

    fn panel(&self, calendar: &[(Cell, i32)]) -> String {
        let names =
            self.model.spec.design_variables().iter().map(|variable| text(&self.variable(variable).to_string()));
        let time = |(time, _): &(Cell, i32)| time.number().map_or_else(|| text(&time.to_string()), number);
        let places = calendar.iter().map(|(_, place)| place.to_string());
        let calendar = [call("times = c", calendar.iter().map(time)), call("places = c", places)];
        call("as_panel", [self.study(), "rows".into(), "eligible".into()].into_iter().chain(names).chain(calendar))
    }

    fn did(&self, findings: &DidFindings) -> Attempt<String> {
        let settings = &findings.settings;
        let fewest = 4 + findings.columns;
        let is_never = settings.compares_with() == Some(Comparison::Never);
        if settings.method == DidMethod::CallawaySantanna && is_never && findings.untreated_units < fewest {
            return Err("has fewer units that are never treated than R's did accepts".into());
        }
        let comparison =
            settings.compares_with().map(|it| format!("comparison = {}", text(Did::COMPARISONS[it as usize].0)));
        let window = settings.window.as_ref().map(|window| format!("window = c({}, {})", window.start(), window.end()));
        let arguments = [self.panel(&findings.calendar), settings.method.name().into()];
        Ok(call("difference_in_differences", arguments.into_iter().chain(comparison).chain(window)))
    }

    fn rd(&self, RdFindings { settings, .. }: &RdFindings) -> String {
        let errors = &self.model.spec.errors;
        let errors = if errors.clusters().is_empty() { errors.to_string() } else { "cluster".into() };
        let choices = [
            format!("cutoff = {}", number(settings.cutoff_value())),
            format!("kernel = {}", text(Rd::KERNELS[settings.kernel as usize].0)),
            format!("degree = {}", settings.degree),
            format!("errors = {}", text(&errors)),
        ];
        let bandwidths = settings.bandwidths.map(|widths| call("bandwidths = c", widths.map(number)));
        call("discontinuity", [self.study()].into_iter().chain(self.columns()).chain(choices).chain(bandwidths))
    }

    fn matching(&self, MatchFindings { settings, .. }: &MatchFindings) -> String {
        let choices = [Match::METHODS[settings.method as usize].0, Match::ESTIMANDS[settings.estimand as usize].0];
        let trim = settings.trim.map(|trim| format!("trim = {}", number(trim)));
        let matches = (settings.method == MatchMethod::Nearest).then(|| match settings.estimand {
            Estimand::Treated => "matches = nearest_pairs".into(),
            Estimand::All => "matches = nearest_rows".into(),
        });
        let arguments = [self.study()].into_iter().chain(self.columns()).chain(choices.map(text));
        call("propensity_difference", arguments.chain(trim).chain(matches))
    }

    fn synth(&self, findings: &SynthFindings) -> String {
        call("synthetic_control", [self.panel(&findings.calendar)])
    }
}
