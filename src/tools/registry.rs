//! Every tool that can be called, by name.

use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};
use serde_json::Value;

use super::schema::Erased;
use super::*;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::language::Language;
use crate::store::change::Change;

pub struct Registry {
    services: Services,
    built_in: Vec<Arc<dyn DynTool>>,
    declared: RwLock<Vec<Arc<dyn DynTool>>>,
    /// Those of MCP servers, once something has needed them.
    connected: OnceLock<Vec<Arc<dyn DynTool>>>,
    connecting: Mutex<()>,
}

impl Registry {
    pub fn standard(services: Services) -> Self {
        fn tool(tool: impl Tool) -> Arc<dyn DynTool> {
            Arc::new(Erased::new(tool))
        }
        let mut built_in = vec![
            tool(SearchKnowledge(services.searcher.clone())),
            tool(ListDocuments(services.collections.clone())),
            tool(FileRead(services.clone())),
            tool(LlmConfig(services.clone())),
            tool(SystemInfo),
            tool(GetCurrentTime),
            tool(Calculate),
            tool(GetWeather::new(services.settings.weather.clone())),
            tool(AddReminder(services.reminders.clone())),
            tool(ListReminders(services.reminders.clone())),
            tool(CancelReminder(services.reminders.clone())),
            tool(Remember(services.store.clone())),
            tool(Undo(services.clone())),
            tool(DescribeTables(services.library.clone())),
            tool(QueryTable(services.library.clone())),
            tool(FindText(services.library.clone())),
            tool(OutlineDocument(services.library.clone())),
            tool(CompareDocuments(services.library.clone())),
        ];
        built_in.extend(services.chat.clone().map(|chat| tool(DigestDocument(services.collections.clone(), chat))));
        Self {
            services,
            built_in,
            declared: RwLock::default(),
            connected: OnceLock::new(),
            connecting: Mutex::default(),
        }
    }

    /// Adds the tools of the MCP servers in the settings, the first time that it is called.
    pub fn connect(&self, context: &Context) -> Result<()> {
        let _turn = context.lock(&self.connecting)?;
        if self.connected.get().is_none() {
            let mut tools = connected::all(&self.services.settings, context)?;
            tools.retain(|tool| self.spec(&tool.spec().name).is_none());
            self.connected.get_or_init(|| tools);
        }
        Ok(())
    }

    pub fn is_connected(&self, name: &str) -> bool {
        self.connected.get().into_iter().flatten().any(|tool| tool.spec().name == name)
    }

    fn lasting(&self) -> impl Iterator<Item = &Arc<dyn DynTool>> {
        self.built_in.iter().chain(self.connected.get().into_iter().flatten())
    }

    /// Replaces all the tools that were declared at run time.
    pub fn declare(&self, tools: Vec<Arc<dyn DynTool>>) -> Result<()> {
        for (position, tool) in tools.iter().enumerate() {
            let name = &tool.spec().name;
            if self.lasting().chain(&tools[..position]).any(|other| other.spec().name == *name) {
                return Err(Error::invalid(format!("there is a tool named {name} already; choose another name")));
            }
        }
        *self.declared.write() = tools;
        Ok(())
    }

    /// The built-in tools, then the declared ones, always in the same order.
    pub fn specs(&self) -> Vec<Spec> {
        self.lasting().chain(self.declared.read().iter()).map(|tool| tool.spec().clone()).collect()
    }

    pub fn spec(&self, name: &str) -> Option<Spec> {
        self.find(name).ok().map(|tool| tool.spec().clone())
    }

    /// The state of a run that has no history and no chat model.
    pub fn snapshot(&self, question: &str, context: &Context) -> Result<Snapshot> {
        Ok(Snapshot {
            question: question.to_owned(),
            language: Language::of(question),
            now: self.services.clock.in_zone(context.zone.as_ref()).now(),
            preferences: self.services.store.preferences(&context.owner)?,
            reminders: self.services.reminders.seen_by(context).pending(&context.owner)?,
            change: Change::by(&context.owner),
            tools: self.specs(),
            planner: "builtin".to_owned(),
            history_messages: 0,
            history_limit: 0,
            window: None,
            room: 0,
            cited: 0,
        })
    }

    /// Validates a call without running it.
    pub fn check(&self, name: &str, arguments: &Value) -> Result<(), ToolError> {
        self.find(name)?.check(arguments)
    }

    /// Runs a tool, and blocks until it is done.
    pub fn call(
        &self,
        name: &str,
        arguments: &Value,
        context: &Context,
        snapshot: &Snapshot,
    ) -> Result<Output, ToolError> {
        context.check()?;
        if self.spec(name).is_none() {
            self.connect(context)?;
        }
        // They act with the operator's own rights, which belong to no collection.
        if self.is_connected(name) && context.allowed.is_some() {
            return Err(ToolError::refused(format!("{name} is not for a token that is held to some collections")));
        }
        self.find(name)?.call(arguments, context, snapshot)
    }

    fn find(&self, name: &str) -> Result<Arc<dyn DynTool>, ToolError> {
        let found = self.lasting().chain(self.declared.read().iter()).find(|tool| tool.spec().name == name).cloned();
        found.ok_or_else(|| {
            let names: Vec<_> = self.specs().into_iter().map(|spec| spec.name).collect();
            ToolError::invalid(format!("there is no tool named {name}; the tools are {}", names.join(", ")))
        })
    }
}
