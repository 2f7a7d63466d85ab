//! Calls to an outside service, bounded in time, size and attempts.

use std::time::Duration;

use reqwest::RequestBuilder;

use crate::context::Context;
use crate::system::net;
use crate::toolkit::ToolError;

const MAX_BODY_BYTES: usize = 1 << 20;
const FIRST_PAUSE: Duration = Duration::from_millis(200);

pub(super) struct RetryPolicy {
    pub timeout: Duration,
    pub retries: u32,
}

/// The body of a successful reply. An error's message is the bare cause, and never holds the URL.
pub(super) fn send(
    context: &Context,
    policy: &RetryPolicy,
    request: impl Fn() -> RequestBuilder,
) -> Result<Vec<u8>, ToolError> {
    let mut attempt = 0;
    loop {
        match context.block_on(exchange(request().timeout(policy.timeout)))? {
            Err(error) if error.retryable && attempt < policy.retries => {
                context.sleep(FIRST_PAUSE * 2_u32.pow(attempt))?
            }
            outcome => return outcome,
        }
        attempt += 1;
    }
}

async fn exchange(request: RequestBuilder) -> Result<Vec<u8>, ToolError> {
    let broken = |error| ToolError::transient(net::cause(&error));
    let response = request.send().await.map_err(broken)?;
    let status = response.status();
    if !status.is_success() {
        let failure = if net::is_transient(status) { ToolError::transient } else { ToolError::failed };
        return Err(failure(format!("HTTP {status}")));
    }
    let body = net::body(response, MAX_BODY_BYTES).await.map_err(broken)?;
    if body.len() > MAX_BODY_BYTES { Err(ToolError::failed("the reply is too large")) } else { Ok(body) }
}
