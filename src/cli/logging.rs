//! Sends log messages to stderr.

use std::io::Write;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::util::SubscriberInitExt;

use super::progress;
use super::terminal;
use crate::config::{Log, LogLevel};

pub fn start(settings: &Log, default: LogLevel) {
    let level = match settings.level.unwrap_or(default) {
        LogLevel::Off => LevelFilter::OFF,
        LogLevel::Error => LevelFilter::ERROR,
        LogLevel::Warn => LevelFilter::WARN,
        LogLevel::Info => LevelFilter::INFO,
        LogLevel::Debug => LevelFilter::DEBUG,
    };
    // Libraries log addresses and headers, which may hold keys.
    let own = tracing_subscriber::registry().with(Targets::new().with_target("kb", level));
    let layer = tracing_subscriber::fmt::layer().with_writer(|| Stderr).with_ansi(false).with_target(false);
    let _ = if settings.json {
        own.with(layer.json().flatten_event(true)).try_init()
    } else if level <= LevelFilter::WARN {
        own.with(layer.event_format(Brief)).try_init()
    } else {
        own.with(layer).try_init()
    };
}

/// Writes log messages around the progress bars, and removes terminal escapes from them.
struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        progress::suspend(|| terminal::print_stderr(String::from_utf8_lossy(bytes).trim_end()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Formats a command's warnings like its errors.
struct Brief;

impl<S, N> FormatEvent<S, N> for Brief
where
    S: tracing::Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &tracing::Event<'_>,
    ) -> std::fmt::Result {
        writer.write_str("kb: ")?;
        context.format_fields(writer.by_ref(), event)?;
        writeln!(writer)
    }
}
