//! `system_info`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::words::{self, Message};
use crate::context::Context;
use crate::errands::Services;
use crate::toolkit::{Report, Snapshot, Source, Tool, ToolError};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SystemInfo {}

#[derive(Debug, Serialize)]
pub struct Machine {
    os: String,
    arch: &'static str,
    cpu: String,
    cores: usize,
    memory_total_mb: u64,
    memory_available_mb: u64,
    process: Option<ProcessUse>,
}

#[derive(Debug, Serialize)]
struct ProcessUse {
    memory_mb: u64,
    cpu_ms: u64,
    running_seconds: u64,
}

impl Tool for SystemInfo {
    const NAME: &str = "system_info";
    const DESCRIPTION: &str = "Report this machine's OS, CPU and memory, and this process's own use. \
        Example: \"how much RAM is free?\"";
    const SOURCE: Source = Source::Itself;
    type Services = Services;
    type Report = Machine;

    fn run(&self, _: &Services, _: &Context, _: &Snapshot) -> Result<Machine, ToolError> {
        let mut system = System::new();
        system.refresh_memory();
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        let own = sysinfo::Pid::from_u32(std::process::id());
        let wanted = ProcessRefreshKind::nothing().with_memory().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
        Ok(Machine {
            os: System::long_os_version().unwrap_or_else(|| std::env::consts::OS.to_owned()),
            arch: std::env::consts::ARCH,
            cpu: system.cpus().first().map(|cpu| cpu.brand().trim().to_owned()).unwrap_or_default(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory_total_mb: system.total_memory() >> 20,
            memory_available_mb: system.available_memory() >> 20,
            process: system.process(own).map(|process| ProcessUse {
                memory_mb: process.memory() >> 20,
                cpu_ms: process.accumulated_cpu_time(),
                running_seconds: process.run_time(),
            }),
        })
    }
}

impl Report for Machine {
    fn say(&self, snapshot: &Snapshot) -> String {
        let Self { os, arch, cpu, cores, .. } = self;
        let language = snapshot.language;
        let [total, free] = [self.memory_total_mb, self.memory_available_mb].map(|mb| mb as f64 / 1024.0);
        let own = self.process.as_ref().map(|own| {
            let (memory, busy, running) = (own.memory_mb, own.cpu_ms as f64 / 1000.0, own.running_seconds);
            language.say(Message::ProcessUse { memory, busy, running })
        });
        let subjects = [
            (words::about_os(), language.say(Message::OperatingSystem { os, arch })),
            (words::about_cpu(), language.say(Message::Cpu { cpu, cores: *cores })),
            (words::about_memory(), language.say(Message::Memory { free, total })),
            (words::about_process(), own.unwrap_or_default()),
        ];
        let asks_all = !subjects.iter().any(|(words, _)| snapshot.mentions(words));
        let asked = subjects.into_iter().filter(|(words, _)| asks_all || snapshot.mentions(words));
        asked.map(|(_, sentence)| sentence).collect::<Vec<_>>().join(language.marks().space)
    }
}
