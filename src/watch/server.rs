//! The preview server. It answers from memory, so it can give out nothing but the build's output.

use std::io::{Cursor, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use tiny_http::{Header, Method, Request, Response};

use super::preview::{Preview, State};
use crate::diagnostic::{Code, Result};
use crate::project::Templates;

const DEFAULT_PORT: u16 = 4600;
const PORTS_TRIED: u16 = 200;
const EVENTS_PATH: &str = "_repgen/events";
/// A write is the only way to learn that a tab has closed.
const HEARTBEAT: Duration = Duration::from_secs(15);

pub struct Server {
    listener: TcpListener,
    pub port: u16,
}

impl Server {
    /// Takes the port asked for, or else the first free one from the default.
    pub fn bind(asked: Option<u16>) -> Result<Server> {
        let open = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match asked {
            Some(port) => open(port),
            None => (DEFAULT_PORT..DEFAULT_PORT + PORTS_TRIED)
                .map(open)
                .find(|bound| bound.is_ok())
                .unwrap_or_else(|| open(0)),
        };
        let bound = listener.and_then(|listener| Ok(Server { port: listener.local_addr()?.port(), listener }));
        bound.map_err(|error| {
            let port = asked.unwrap_or(DEFAULT_PORT);
            match error.kind() {
                ErrorKind::AddrInUse => Code::System.error(format!("port {port} is already in use")),
                _ => Code::System.error(format!("cannot listen on port {port}: {error}")),
            }
            .hint("choose another with `--port`, or leave that out to get a free one")
        })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    pub(super) fn start(self, preview: Arc<Preview>) -> Result<()> {
        let server = tiny_http::Server::from_listener(self.listener, None)
            .map_err(|error| Code::System.error(format!("cannot start the preview server: {error}")))?;
        let templates = Arc::new(Templates::default().environment());
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let (preview, templates) = (preview.clone(), templates.clone());
                // A client that has gone away needs no answer.
                _ = std::thread::Builder::new().spawn(move || answer(request, &preview, &templates));
            }
        });
        Ok(())
    }
}

/// A web page elsewhere could otherwise read the preview by pointing its own name at this machine.
fn is_addressed_to_us(request: &Request) -> bool {
    let host = request.headers().iter().find(|header| header.field.equiv("Host")).map(|header| header.value.as_str());
    // Any port, since a tunnel may change it.
    let without_port = |host: &str| {
        let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
        name.to_lowercase()
    };
    host.map(without_port).is_some_and(|name| name == "127.0.0.1" || name == "localhost")
}

fn answer(request: Request, preview: &Preview, templates: &Environment) -> std::io::Result<()> {
    if !is_addressed_to_us(&request) {
        return request.respond(response(403, ".txt", "The preview answers only to 127.0.0.1 and localhost.\n".into()));
    }
    if !matches!(request.method(), Method::Get | Method::Head) {
        return request.respond(response(405, ".txt", "The preview is read-only.\n".into()));
    }
    let encoded = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
    let path = percent_encoding::percent_decode_str(encoded).decode_utf8_lossy().into_owned();
    if path == EVENTS_PATH {
        return stream_statuses(request.into_writer(), preview);
    }
    let state = preview.settled(&path);
    let path = if path.is_empty() { state.first_page.clone().unwrap_or_default() } else { path };
    let reply = match state.file(&path) {
        Some(page) if path.ends_with(".html") => {
            response(200, &path, with_live_updates(&page, true, &state, templates))
        }
        Some(bytes) => response(200, &path, bytes),
        None => {
            let (is_built, first_page) = (state.has_good_build(), &state.first_page);
            let is_first_build = state.status().version.is_none();
            let page = render(templates, "watch/absent.html", context! { is_built, is_first_build, first_page });
            let page = with_live_updates(page.as_bytes(), false, &state, templates);
            response(if is_built { 404 } else { 200 }, ".html", page)
        }
    };
    drop(state);
    request.respond(reply)
}

fn render(templates: &Environment, name: &str, context: Value) -> String {
    templates.get_template(name).and_then(|template| template.render(context)).unwrap_or_default()
}

/// `is_output` tells a page of the build from one that stands in for it.
fn with_live_updates(page: &[u8], is_output: bool, state: &State, templates: &Environment) -> Bytes {
    let (status, problems) = (Value::from(Serde(state.status())), Value::from(Serde(state.problems())));
    let is_built = state.has_good_build();
    let addition = render(templates, "watch/live.html", context! { status, problems, is_output, is_built });
    let end = memchr::memmem::rfind(page, b"</body>").unwrap_or(page.len());
    [&page[..end], addition.as_bytes(), &page[end..]].concat().into()
}

/// Server-sent events, each a status in JSON.
fn stream_statuses(mut client: Box<dyn Write + Send>, preview: &Preview) -> std::io::Result<()> {
    client.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nCache-Control: no-store\r\n\r\n")?;
    let mut seen = None;
    loop {
        let status = preview.status_after(seen.as_ref(), HEARTBEAT);
        client.write_all(format!("data: {}\n\n", serde_json::json!(status)).as_bytes())?;
        client.flush()?;
        seen = Some(status);
    }
}

fn response(status: u16, path: &str, body: Bytes) -> Response<Cursor<Bytes>> {
    let media_type = match path.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "txt" | "tex" | "md" => "text/plain; charset=utf-8",
        "csv" => "text/csv; charset=utf-8",
        "json" => "application/json",
        "pdf" => "application/pdf",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        _ => "application/octet-stream",
    };
    let headers = [
        ("Content-Type", media_type),
        ("Cache-Control", "no-store"),
        ("X-Content-Type-Options", "nosniff"),
        // The search index is a script, which any site could otherwise load.
        ("Cross-Origin-Resource-Policy", "same-origin"),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok()).collect();
    let length = body.len();
    Response::new(status.into(), headers, Cursor::new(body), Some(length), None).with_chunked_threshold(usize::MAX)
}
