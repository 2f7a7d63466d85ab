//! Makes the types `Call` and `Output` of a set of tools.

/// Takes `Variant(Tool)` for each tool, and after a semicolon `Variant(module)` for each set that this one includes.
/// Such a module has a `Call` and an `Output` of its own, and its services are the field of its name in `Services`.
macro_rules! toolbox {
    ($($variant:ident($tool:ty)),+; $($set:ident($module:ident)),*) => {
        /// A request to run one tool.
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Call {
            $($variant($tool),)+
            $($set($module::Call),)*
        }

        /// A tool's result. It serialises as the report inside it.
        #[derive(Debug, serde::Serialize)]
        #[serde(untagged)]
        pub enum Output {
            $($variant(Box<<$tool as $crate::toolkit::Tool>::Report>),)+
            $($set($module::Output),)*
        }

        const _: () = {
            use serde_json::Value;
            use $crate::context::Context;
            use $crate::toolkit::{Report, Snapshot, Spec, Tool, ToolError, schema};

            impl Call {
                pub fn specs() -> Vec<Spec> {
                    [vec![$(schema::spec::<$tool>()),+], $($module::Call::specs()),*].concat()
                }

                /// `None` if `spec` is of no tool in this set.
                pub fn parse(spec: &Spec, arguments: &Value) -> Option<Result<Self, ToolError>> {
                    match spec.name.as_str() {
                        $(<$tool>::NAME => Some(schema::parse(spec, arguments).map(Self::$variant)),)+
                        _ => None$(.or_else(|| Some($module::Call::parse(spec, arguments)?.map(Self::$set))))*,
                    }
                }

                pub fn name(&self) -> &str {
                    match self {
                        $(Self::$variant(_) => <$tool>::NAME,)+
                        $(Self::$set(call) => call.name(),)*
                    }
                }

                /// The arguments as JSON, for a chat model or a client.
                pub fn arguments(&self) -> Value {
                    match self {
                        $(Self::$variant(call) => serde_json::to_value(call).unwrap_or_default(),)+
                        $(Self::$set(call) => call.arguments(),)*
                    }
                }

                pub fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Output, ToolError> {
                    Ok(match self {
                        $(Self::$variant(call) => Output::$variant(call.run(services, context, snapshot)?.into()),)+
                        $(Self::$set(call) => Output::$set(call.run(&services.$module, context, snapshot)?),)*
                    })
                }
            }

            impl std::ops::Deref for Output {
                type Target = dyn Report;

                fn deref(&self) -> &Self::Target {
                    match self {
                        $(Self::$variant(report) => report.as_ref(),)+
                        $(Self::$set(output) => &**output,)*
                    }
                }
            }
        };
    };
}
pub(crate) use toolbox;
