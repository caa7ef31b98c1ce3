//! The flags that tune engines, shared by `solve` and `compare`.

use std::num::NonZeroUsize;

use super::failure::Failure;
use super::job::Job;
use super::plugin::Plugin;
use super::scale_flags::ScaleFlags;
use super::text::Source;
use crate::abilities::EngineSettings;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct EngineFlags {
    /// weighted-astar: how many times the optimum a solution may cost [default: 2]
    #[arg(long, value_name = "W")]
    weight: Option<f64>,
    /// beam: states kept at each depth [default: 1000]
    #[arg(long, value_name = "N")]
    beam_width: Option<NonZeroUsize>,
    #[command(flatten)]
    scale: ScaleFlags,
}

impl EngineFlags {
    pub(crate) fn settings<T: Plugin>(
        &self,
        job: &Job<'_, T>,
        source: &Source,
        case: usize,
    ) -> Result<EngineSettings, Failure> {
        let scale = self.scale.settings(job, source, case)?;
        Ok(EngineSettings { weight: self.weight, beam_width: self.beam_width.map(usize::from), scale })
    }
}
