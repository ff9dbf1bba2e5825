//! One step while it is bound: its arguments in order, and the plan that it adds to.

use std::collections::VecDeque;

use super::Plan;
use super::pattern::Argument;
use crate::agents::Catalogue;
use crate::director::{Often, Scripted, Target};
use crate::domain::{Capability, Outcome, Role, Signal, Turn, WorkPackageId};
use crate::input::nearest;
use crate::spec::{Step, Table};
use crate::world::{Scene, Setup, World};

/// What a step does when its scenario runs.
pub type Action = Box<dyn Fn(&mut World) -> Outcome + Send + Sync>;

pub type Bound = Result<Action, Refusal>;

/// Why a step cannot be used as it stands.
#[derive(Debug)]
pub struct Refusal {
    pub cause: String,
    pub spelling: Option<String>,
    /// When it is not the step's own, as for a table's row.
    pub line: Option<usize>,
}

impl Refusal {
    /// For a word that is none of `known`.
    pub fn unknown<'a>(cause: String, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { cause, spelling: nearest(typed, known).map(str::to_owned), line: None }
    }

    pub fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(cause: T) -> Self {
        Self { cause: cause.into(), spelling: None, line: None }
    }
}

pub struct Binding<'a> {
    pub plan: &'a mut Plan,
    pub catalogue: &'a Catalogue,
    pub step: &'a Step,
    pub(super) arguments: VecDeque<Argument>,
    /// Whether the step's table or doc string was read. One that is not is a mistake.
    pub(super) took_attachment: bool,
}

macro_rules! parameter {
    ($(#[$doc:meta])* $name:ident, $variant:ident, $kind:ty) => {
        $(#[$doc])*
        pub fn $name(&mut self) -> $kind {
            match self.arguments.pop_front() {
                Some(Argument::$variant(value)) => value,
                other => panic!("`{}` asked for a {} and its pattern has {other:?}", self.step.text, stringify!($name)),
            }
        }
    };
}

impl<'a> Binding<'a> {
    parameter!(
        /// The next `{text}` or `{word}`.
        text, Text, String
    );
    parameter!(
        /// The next `{count}` or `{times}`.
        count, Number, usize
    );
    parameter!(often, Often, Often);
    parameter!(signal, Signal, Signal);
    parameter!(list, List, Vec<String>);
    parameter!(any_role, Role, Role);

    /// The next `{count}`, which must be at least 1 and at most `most`.
    pub fn count_up_to(&mut self, most: usize) -> Result<usize, Refusal> {
        Some(self.count())
            .filter(|count| (1..=most).contains(count))
            .ok_or_else(|| format!("the number must be from 1 to {most}").into())
    }

    /// The next `{text}`, as something to look for.
    pub fn some_text(&mut self) -> Result<String, Refusal> {
        Some(self.text())
            .filter(|text| !text.trim().is_empty())
            .ok_or_else(|| "an empty text is found anywhere, so this tests nothing".into())
    }

    /// The next `{text}`, as a relative path that stays inside its folder.
    pub fn path(&mut self) -> Result<String, Refusal> {
        Some(self.text())
            .filter(|path| crate::workspace::stays_inside(path))
            .ok_or_else(|| "give a relative path without `..`".into())
    }

    /// The next `{text}`, as a regular expression in which `^` and `$` match at each line.
    pub fn regex(&mut self) -> Result<regex::Regex, Refusal> {
        regex::RegexBuilder::new(&self.some_text()?)
            .multi_line(true)
            .build()
            .map_err(|error| error.to_string().into())
    }

    pub fn role(&mut self) -> Role {
        let role = self.any_role();
        if role == Role::Review {
            self.needs(Capability::Review);
        }
        role
    }

    pub fn package(&mut self) -> Result<WorkPackageId, Refusal> {
        let typed = self.text();
        self.known_package(&typed)
    }

    pub fn packages(&mut self) -> Result<Vec<WorkPackageId>, Refusal> {
        self.list().iter().map(|typed| self.known_package(typed)).collect()
    }

    /// The next `{role} of {package}`.
    pub fn target(&mut self) -> Result<Target, Refusal> {
        Ok(Target::one(self.role(), self.package()?))
    }

    /// The next `{word}`, as the name of an agent.
    pub fn agent(&mut self) -> Result<String, Refusal> {
        let typed = self.text();
        let named = self
            .catalogue
            .iter()
            .find(|agent| [&agent.name, &agent.title].iter().any(|name| name.eq_ignore_ascii_case(&typed)));
        let names = self.catalogue.iter().map(|agent| agent.name.as_str());
        named
            .map(|agent| agent.name.clone())
            .ok_or_else(|| Refusal::unknown(format!("there is no agent called `{typed}`"), &typed, names))
    }

    pub fn table(&mut self) -> Result<&'a Table, Refusal> {
        self.took_attachment = true;
        self.step.table.as_ref().ok_or_else(|| "this step needs a table below it".into())
    }

    pub fn doc_string(&mut self) -> Result<String, Refusal> {
        self.took_attachment = true;
        self.step
            .doc_string
            .clone()
            .ok_or_else(|| "this step needs a text between two lines of \"\"\" below it".into())
    }

    pub fn needs(&mut self, capability: Capability) -> &mut Self {
        self.plan.setup.needs.insert(capability);
        self
    }

    /// Changes the description of the project.
    pub fn describe(&mut self, change: impl FnOnce(&mut Setup)) -> Bound {
        if self.plan.is_built {
            return Err("the project is set up by now, so this would have no effect: move it before the first step that uses the project".into());
        }
        change(&mut self.plan.setup);
        Ok(Box::new(|_| Ok(())))
    }

    /// An action on the World.
    pub fn act(&mut self, action: impl Fn(&mut World) -> Outcome + Send + Sync + 'static) -> Bound {
        Ok(Box::new(action))
    }

    /// An action on the project, which is set up first if need be.
    pub fn in_project(&mut self, action: impl Fn(&mut Scene) -> Outcome + Send + Sync + 'static) -> Bound {
        self.require_project()?;
        self.plan.is_built = true;
        self.act(move |world| action(world.scene()?))
    }

    /// An action on the files in [`World::place`].
    pub fn in_folder(
        &mut self,
        action: impl Fn(&std::path::Path) -> Outcome + Send + Sync + 'static,
    ) -> Bound {
        self.built().act(move |world| action(&world.place()?.1))
    }

    /// Notes that the step works in the project, if there is one, so its description is final.
    pub fn built(&mut self) -> &mut Self {
        self.plan.is_built = true;
        self
    }

    /// Refuses the step unless an earlier one, such as `example`, has left this mark.
    pub fn after(&mut self, mark: &str, example: &str) -> Result<&mut Self, Refusal> {
        if self.plan.marks.contains(&mark) {
            Ok(self)
        } else {
            Err(format!("put `{example}` before this").into())
        }
    }

    /// An action that makes sense only once the subject has been started.
    pub fn after_start(&mut self, action: impl Fn(&mut Scene) -> Outcome + Send + Sync + 'static) -> Bound {
        self.require_project()?;
        if !self.plan.has_started {
            return Err(
                "the orchestrator has not been started yet: put `When the orchestrator runs` before this"
                    .into(),
            );
        }
        self.in_project(action)
    }

    /// An action that waits for the subject's end, which lets every held agent go.
    pub fn at_end(&mut self, action: impl Fn(&mut Scene) -> Outcome + Send + Sync + 'static) -> Bound {
        if self.plan.is_running {
            (self.plan.is_running, self.plan.holds) = (false, Vec::new());
        }
        self.after_start(action)
    }

    /// Has the target's next calls play this turn.
    pub fn script(&mut self, target: Target, often: Often, turn: Turn) -> Bound {
        self.require_project()?;
        if often == Often::Times(0) {
            return Err("something that happens 0 times tests nothing: leave this step out".into());
        }
        if self.plan.endless_turns.iter().any(|earlier| {
            earlier.role == target.role && (earlier.package.is_none() || earlier.package == target.package)
        }) {
            return Err(
                format!("an earlier step takes every call of {target}, so this could never happen").into()
            );
        }
        self.plan.endless_turns.extend((often == Often::Always).then(|| target.clone()));
        self.await_run();
        let scripted = Scripted { step: self.step.text.clone(), target, turn, often };
        self.act(move |world| world.direct(|script| script.add_turn(scripted.clone())))
    }

    /// Notes that this step has an effect only if the subject runs after it.
    pub(super) fn await_run(&mut self) {
        if !self.plan.is_running {
            self.plan.unplayed.get_or_insert(self.step.line);
        }
    }

    pub fn require_project(&self) -> Result<(), Refusal> {
        if self.plan.setup.graph.ids().len() == 0 && !self.plan.has_unknown_project {
            return Err(
                "there is no project yet: start with a step such as `Given a project with 1 work package`"
                    .into(),
            );
        }
        Ok(())
    }

    fn known_package(&self, typed: &str) -> Result<WorkPackageId, Refusal> {
        self.require_project()?;
        let (id, graph): (WorkPackageId, _) = (typed.parse()?, &self.plan.setup.graph);
        if graph.contains(&id) || self.plan.has_unknown_project {
            return Ok(id);
        }
        Err(Refusal::unknown(
            format!("the project has no work package {id}"),
            typed,
            graph.ids().map(WorkPackageId::as_str),
        ))
    }
}
