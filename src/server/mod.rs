//! HTTP, MCP and the web page. This module is transport, apart from its background queues; [`App`] does the work.

mod access;
mod agents;
mod background;
mod deadline;
mod error;
mod events;
mod gate;
mod grids;
mod hosts;
mod listener;
mod mcp;
mod middleware;
mod openapi;
mod page;
mod peer;
mod pending;
mod queue;
mod routes;
mod sharing;
mod sign_in;
mod stall;
mod state;
mod stats;
mod suggestions;
mod uploads;
mod wire;

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn_with_state, map_response};
use axum::routing::{get, post};
use tokio_util::sync::CancellationToken;

pub use self::gate::CREDENTIALS_LIFETIME;
pub use self::mcp::serve_stdio as serve_mcp;
pub use self::sign_in::check as check_sign_in;

use self::gate::Gate;
use self::hosts::Hosts;
use self::middleware::Admission;
use self::state::Server;
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::system::net;

pub struct Options<'a> {
    pub listen: &'a str,
    /// A `.agent` file, or a folder of them.
    pub agents: Option<&'a Path>,
    /// Whether to follow changes to the collection's sources.
    pub watch: bool,
}

/// Serves until the process is told to stop. `on_listening` learns the address, and with it the port if that was 0.
pub fn serve(app: App, options: &Options, on_listening: impl FnOnce(SocketAddr) -> Result<()>) -> Result<()> {
    let address = listener::resolve(options.listen)?;
    let agents = options.agents.map(|path| agents::load(&app, path)).transpose()?;
    let server = Server::new(app, agents);
    let admission = admission(&server, address)?;
    let (needs_token, router) = (admission.gate.is_locked(), router(admission));

    let runtime = net::runtime()?;
    let context = Context { cancellation: server.stopping.clone(), ..Context::local(&server.app.settings.collection) };
    let threads = runtime.block_on(async {
        let listener = listener::bind(address)?;
        cancel_on_signal(context.cancellation.clone()).map_err(Error::internal)?;
        let address = listener.local_addr().map_err(Error::internal)?;
        if !needs_token && !peer::can_identify(address) {
            tracing::warn!("every user of this machine can use this server, until you run `kb token add NAME`");
        }
        on_listening(address)?;
        if let Some(agents) = &server.agents {
            tokio::spawn(agents.clone().maintain());
        }
        let threads = background::start(&server, &context, options.watch)?;
        listener::serve(listener, router, &server, &context.cancellation).await;
        Ok::<_, Error>(threads)
    })?;
    for thread in threads {
        thread.join().map_err(|_| Error::internal("background work failed; see the log above"))?;
    }
    tracing::info!("stopped");
    Ok(())
}

const SAFE_TOKEN_BYTES: usize = 16;

fn admission(server: &Server, address: SocketAddr) -> Result<Admission> {
    let settings = &server.app.settings.server;
    let on_loopback = address.ip().is_loopback();
    let names: Vec<_> = settings.allowed_hosts.iter().chain(&server.app.settings.auth.public_url).cloned().collect();
    let hosts = Hosts::new(&names, on_loopback)?.with_origins(&settings.cors_origins)?;
    let gate = Gate::new(&server.app)?;
    let is_private = on_loopback && names.is_empty();
    if !gate.is_locked() && !is_private {
        let exposure = if on_loopback { "server.allowed_hosts".to_owned() } else { format!("listening on {address}") };
        return Err(Error::invalid(format!(
            "{exposure} lets other machines in, which needs a token or sign-in; run `kb token add NAME` or set KB_SERVER__TOKEN"
        )));
    }
    if !is_private && settings.token.as_ref().is_some_and(|token| token.expose().len() < SAFE_TOKEN_BYTES) {
        tracing::warn!("server.token is short enough to guess; use {SAFE_TOKEN_BYTES} or more random characters");
    }
    Ok(Admission { server: server.clone(), hosts, gate })
}

fn router(admission: Admission) -> Router {
    let (server, admission) = (admission.server.clone(), Arc::new(admission));
    let (api, document) = routes::all().merge(agents::routes()).split_for_parts();
    api.route("/openapi.json", openapi::route(document))
        .route("/mcp", post(mcp::over_http))
        .route("/mcp/lean", post(mcp::over_http))
        .route("/", get(page::index))
        .route("/page/{file}", get(page::file))
        .merge(sign_in::browser::routes(admission.clone()))
        .layer(DefaultBodyLimit::max(server.app.settings.server.max_body_kb * 1024))
        .layer((from_fn_with_state(admission, middleware::handle_request), map_response(middleware::shape_error)))
        .with_state(server)
}

/// Cancels `stop` at the first SIGTERM or Ctrl-C, and exits at the second.
fn cancel_on_signal(stop: CancellationToken) -> std::io::Result<()> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_shutdown()?);
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            if stop.is_cancelled() {
                std::process::exit(130);
            }
            tracing::info!("finishing the requests in progress");
            stop.cancel();
        }
    });
    Ok(())
}
