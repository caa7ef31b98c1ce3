//! The flags of the disk and cluster engines.

use super::failure::Failure;
use super::job::Job;
use super::plugin::Plugin;
use super::text::Source;
use crate::abilities::ScaleSettings;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct ScaleFlags {}

impl ScaleFlags {
    pub(crate) fn settings<T: Plugin>(
        &self,
        _job: &Job<'_, T>,
        _source: &Source,
        _case: usize,
    ) -> Result<ScaleSettings, Failure> {
        Ok(ScaleSettings::default())
    }
}
