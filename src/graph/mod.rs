//! The state graph: building, analysis and export.
