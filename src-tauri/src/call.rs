//! The one door from the page. Each call runs on a thread of its own.

use std::ops::ControlFlow;
use std::sync::Arc;

use einmal_books::{Books, Caller, Code, Error, Progress, Result};
use serde_json::Value;
use tauri::ipc::{Channel, JavaScriptChannelId, Response};
use tauri::{Manager, Webview, Window};

use crate::commands;
use crate::session::Session;

/// What a command works with.
pub struct Call {
    pub window: Window,
    pub caller: Caller,
}

impl Call {
    pub fn session(&self) -> &Session {
        self.window.state::<Session>().inner()
    }

    pub fn books(&self) -> Result<Arc<Books>> {
        self.session().books()
    }
}

/// With a channel, the work reports its progress there, and is cancelled by the channel's id.
#[tauri::command]
pub async fn call(
    webview: Webview,
    name: String,
    args: Value,
    progress: Option<JavaScriptChannelId>,
) -> Result<Response> {
    let window = webview.window();
    let caller = match progress {
        Some(id) => watched(window.clone(), id.channel_on(webview)),
        None => Caller::logged_in(),
    };
    let work = move || commands::answer(&Call { window, caller }, &name, args);
    let answer = tauri::async_runtime::spawn_blocking(work).await.map_err(|problem| {
        Error::new(Code::InvalidRequest, format!("The work stopped unexpectedly: {problem}."))
    });
    answer?.map(Response::new)
}

fn watched(window: Window, channel: Channel<Progress>) -> Caller {
    Caller::logged_in().watched(move |progress| {
        // Work goes on even if the page no longer listens.
        let _ = channel.send(progress);
        match window.state::<Session>().is_cancelled(channel.id()) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    })
}
