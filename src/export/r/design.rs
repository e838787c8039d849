//! The R call that fits a research design to `rows`.

use super::fit::FitWriter;
use super::script::Attempt;
use crate::frame::Cell;
use crate::model::Findings;
use crate::syntax::r::{call, number, text};

impl FitWriter<'_> {
    pub fn design(&self, name: &str, findings: &dyn Findings) -> Attempt<String> {
        let (spec, (function, settings)) = (&self.model.spec, findings.in_r()?);
        let columns = spec.design_variables().iter().map(|variable| self.column(variable));
        let mut arguments = match findings.calendar() {
            Some(calendar) => vec![self.panel(calendar)],
            None => [self.study()].into_iter().chain(columns).collect(),
        };
        arguments.extend(settings);
        let level = (spec.level != 0.95).then(|| format!("{name}$level <- {}\n", number(spec.level)));
        Ok(format!("{name} <- {}\n{}", call(function, arguments), level.unwrap_or_default()))
    }

    fn study(&self) -> String {
        let clusters = self.model.spec.errors.clusters().iter().map(|way| {
            let keys = way.variables.iter().map(|key| self.column(key));
            format!("clusters = group_numbers({})", call("list", keys))
        });
        call("study_of", [self.formula().to_string(), "rows".into()].into_iter().chain(self.weights()).chain(clusters))
    }

    fn panel(&self, calendar: &[(Cell, i32)]) -> String {
        let names =
            self.model.spec.design_variables().iter().map(|variable| text(&self.variable(variable).to_string()));
        let time = |(time, _): &(Cell, i32)| time.number().map_or_else(|| text(&time.to_string()), number);
        let positions = calendar.iter().map(|(_, position)| position.to_string());
        let calendar = [call("times = c", calendar.iter().map(time)), call("places = c", positions)];
        call("as_panel", [self.study(), "rows".into(), "eligible".into()].into_iter().chain(names).chain(calendar))
    }
}
