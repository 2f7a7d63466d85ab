//! Every tool that can be called. A name with JSON arguments becomes a typed [`Call`] here.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

use super::{Call, DigestDocument, Output, Services, connected};
use crate::context::Context;
use crate::errands;
use crate::error::{Error, Result};
use crate::store::change::Change;
use crate::text::language::Language;
use crate::toolkit::outside::OutsideTool;
use crate::toolkit::{Snapshot, Source, Spec, Tool, ToolError};

pub struct Registry {
    services: Services,
    built_in: Vec<Spec>,
    adding: Mutex<()>,
}

impl Registry {
    pub fn new(services: Services) -> Self {
        let mut built_in = Call::specs();
        built_in.retain(|spec| spec.name != DigestDocument::NAME || services.chat.is_some());
        Self { services, built_in, adding: Mutex::default() }
    }

    /// Adds the tools of the MCP servers in the settings, the first time that it is called.
    pub fn connect(&self, context: &Context) -> Result<()> {
        let _turn = context.lock(&self.adding)?;
        if self.services.outside.connected.get().is_none() {
            let mut tools = connected::all(&self.services.settings, context)?;
            tools.retain(|tool| self.spec(&tool.spec().name).is_none());
            self.services.outside.connected.get_or_init(|| tools);
        }
        Ok(())
    }

    /// Adds a tool of the program that embeds kb.
    pub fn add(&self, tool: Arc<dyn OutsideTool>) -> Result<()> {
        let _turn = self.adding.lock();
        let name = &tool.spec().name;
        // One built-in tool is offered only with a chat model, and its name is taken all the same.
        if self.spec(name).is_some() || name == DigestDocument::NAME {
            return Err(name_is_taken(name));
        }
        self.services.outside.added.write().push(tool);
        Ok(())
    }

    /// Replaces all the tools that agent files have declared.
    pub fn declare(&self, tools: Vec<Arc<dyn OutsideTool>>) -> Result<()> {
        let undeclared = self.services.outside.undeclared();
        for (position, tool) in tools.iter().enumerate() {
            let name = &tool.spec().name;
            let others = undeclared.iter().chain(&tools[..position]);
            if self.built_in.iter().chain(others.map(|other| other.spec())).any(|other| other.name == *name) {
                return Err(name_is_taken(name));
            }
        }
        *self.services.outside.declared.write() = tools;
        Ok(())
    }

    /// The built-in tools, then the others, always in the same order.
    pub fn specs(&self) -> Vec<Spec> {
        self.built_in.iter().chain(self.services.outside.all().iter().map(|tool| tool.spec())).cloned().collect()
    }

    pub fn spec(&self, name: &str) -> Option<Spec> {
        let built_in = self.built_in.iter().find(|spec| spec.name == name).cloned();
        built_in.or_else(|| Some(self.services.outside.find(name).ok()?.spec().clone()))
    }

    /// The state of a run that has no history and no chat model.
    pub fn snapshot(&self, question: &str, context: &Context) -> Result<Snapshot> {
        Ok(Snapshot {
            question: question.to_owned(),
            language: Language::of(question),
            now: self.services.clock.in_zone(context.zone.as_ref()).now(),
            preferences: self.services.store.preferences(&context.owner)?,
            change: Change::by(&context.owner),
            tools: self.specs().into(),
            searches: Default::default(),
            planner: "builtin".to_owned(),
            history_messages: 0,
            history_limit: 0,
            window: None,
            room: 0,
            cited: 0,
        })
    }

    pub fn errands(&self) -> &errands::Services {
        &self.services.errands
    }

    /// Validates a call that came as JSON.
    pub fn parse(&self, name: &str, arguments: &Value) -> Result<Call, ToolError> {
        if let Ok(tool) = self.services.outside.find(name) {
            tool.check(arguments)?;
        }
        self.spec(name).and_then(|spec| Call::parse(&spec, arguments)).unwrap_or_else(|| {
            let names: Vec<_> = self.specs().into_iter().map(|spec| spec.name).collect();
            Err(ToolError::invalid(format!("there is no tool named {name}; the tools are {}", names.join(", "))))
        })
    }

    /// Runs a tool, and blocks until it is done.
    pub fn call(&self, call: &Call, context: &Context, snapshot: &Snapshot) -> Result<Output, ToolError> {
        context.check()?;
        if let Call::Other(_) = call {
            self.connect(context)?;
            // They act with the operator's own rights, which belong to no collection.
            if context.allowed.is_some() && self.spec(call.name()).is_some_and(|spec| spec.source == Source::Program) {
                let name = call.name();
                return Err(ToolError::refused(format!("{name} is not for a token that is held to some collections")));
            }
        }
        call.run(&self.services, context, snapshot)
    }
}

fn name_is_taken(name: &str) -> Error {
    Error::invalid(format!("there is a tool named {name} already; choose another name"))
}
