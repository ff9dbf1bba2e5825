//! The progress ledgers that a scenario has a team's manager write.

use crate::domain::Progress;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    Times(usize),
    UntilReplan,
}

#[derive(Clone, Debug)]
pub struct LedgerRow {
    pub ledger: Progress,
    pub repeat: Repeat,
}

/// The rows are written in order, and the last one for as long as the manager asks.
#[derive(Clone, Debug, Default)]
pub struct Ledgers {
    step: String,
    rows: Vec<LedgerRow>,
    current: usize,
    /// How often the current row has been written.
    written: usize,
}

impl Ledgers {
    pub fn new(step: String, rows: Vec<LedgerRow>) -> Self {
        Self { step, rows, ..Self::default() }
    }

    pub fn write(&mut self) -> Option<Progress> {
        let row = self.rows.get(self.current).or(self.rows.last())?.clone();
        self.written += 1;
        if row.repeat == Repeat::Times(self.written) {
            self.next_row();
        }
        Some(row.ledger)
    }

    pub fn note_plan(&mut self) {
        if self.written > 0
            && self.rows.get(self.current).is_some_and(|row| row.repeat == Repeat::UntilReplan)
        {
            self.next_row();
        }
    }

    /// The step, and what is missing, if a row was not written as often as it says.
    pub(super) fn unplayed(&self) -> Option<(String, String)> {
        let row = self.current + 1;
        let missing = match self.rows.get(self.current)?.repeat {
            Repeat::UntilReplan if self.written > 0 => format!("the replan that ends row {row} never came"),
            _ => format!("the manager stopped asking for ledgers at row {row}"),
        };
        Some((self.step.clone(), missing))
    }

    fn next_row(&mut self) {
        (self.current, self.written) = (self.current + 1, 0);
    }
}
