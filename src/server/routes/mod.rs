//! The HTTP API. A handler's doc comment and attribute are its entry in `/openapi.json`.

mod account;
mod ask;
pub mod collections;
mod documents;
mod grids;
mod history;
mod openai;
mod ratings;
mod reading;
mod reminders;
mod restrictions;
mod search;
mod sql;
mod status;
mod uploads;
mod welcome;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::state::Server;

pub fn all() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(ask::ask))
        .routes(routes!(ask::chat))
        .routes(routes!(search::search))
        .routes(routes!(search::find))
        .routes(routes!(sql::sql))
        .routes(routes!(sql::save_sheet))
        .routes(routes!(grids::start_grid))
        .routes(routes!(grids::list_grids))
        .routes(routes!(grids::read_grid))
        .routes(routes!(grids::change_grid))
        .routes(routes!(grids::stop_grid))
        .routes(routes!(grids::delete_grid))
        .routes(routes!(grids::read_cell))
        .routes(routes!(grids::correct_cell))
        .routes(routes!(collections::list_collections))
        .routes(routes!(documents::list_documents))
        .routes(routes!(reading::read_document))
        .routes(routes!(reading::draw_page))
        .routes(routes!(documents::delete_document))
        .routes(routes!(uploads::upload_document))
        .routes(routes!(uploads::list_uploads))
        .routes(routes!(uploads::read_upload))
        .routes(routes!(history::list_conversations))
        .routes(routes!(history::read_conversation))
        .routes(routes!(history::delete_conversation))
        .routes(routes!(history::stop_question))
        .routes(routes!(history::list_runs))
        .routes(routes!(history::read_run))
        .routes(routes!(ratings::rate_reply))
        .routes(routes!(ratings::list_ratings))
        .routes(routes!(reminders::list_reminders))
        .routes(routes!(reminders::dismiss_reminders))
        .routes(routes!(reminders::add_reminder))
        .routes(routes!(reminders::cancel_reminder))
        .routes(routes!(account::me))
        .routes(routes!(account::list_tokens))
        .routes(routes!(account::add_token))
        .routes(routes!(account::revoke_token))
        .routes(routes!(restrictions::list_restrictions))
        .routes(routes!(restrictions::restrict))
        .routes(routes!(restrictions::clear_restriction))
        .routes(routes!(restrictions::list_readers))
        .routes(routes!(restrictions::read_audit_log))
        .routes(routes!(openai::list_models))
        .routes(routes!(openai::get_model))
        .routes(routes!(openai::complete_chat))
        .routes(routes!(welcome::list_downloads))
        .routes(routes!(welcome::suggest_questions))
        .routes(routes!(status::health))
        .routes(routes!(status::ready))
        .routes(routes!(status::stats))
        .routes(routes!(status::metrics))
}
