/// A bounded list of remarks: a file of a million titles must not print a million notes.
#[derive(Debug, Default)]
pub(super) struct Notes {
    kept: Vec<String>,
    skipped_lines: usize,
    remarks: usize,
}

const SKIPPED_LINES_SHOWN: usize = 3;
const REMARKS_SHOWN: usize = 100;

impl Notes {
    pub(super) fn skipped_line(&mut self, note: impl FnOnce() -> String) {
        self.skipped_lines += 1;
        if self.skipped_lines <= SKIPPED_LINES_SHOWN {
            self.kept.push(note());
        }
    }

    pub(super) fn remark(&mut self, note: impl FnOnce() -> String) {
        self.remarks += 1;
        if self.remarks <= REMARKS_SHOWN {
            self.kept.push(note());
        }
    }

    pub(super) fn into_lines(mut self, file: &str) -> Vec<String> {
        if self.skipped_lines > SKIPPED_LINES_SHOWN {
            self.kept.push(format!("{file}: skipped {} title or comment lines in all", self.skipped_lines));
        }
        if self.remarks > REMARKS_SHOWN {
            self.kept
                .push(format!("{file}: only the first {REMARKS_SHOWN} of {} notes are shown", self.remarks));
        }
        self.kept
    }
}
