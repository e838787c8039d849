//! The chapter, built once and watched.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::chapter::{self, MARKER, MODELS, Tool};
use crate::process::{Cost, Peers, REPGEN, assert_agreement, median, our_results, read, write};
use crate::{Comparison, fresh_folder, repository};

/// A folder whose first chapter is `job`. Several chapters make a book.
pub fn project(name: &str, tool: Tool, chapters: usize) -> PathBuf {
    let folder = fresh_folder(name);
    write(&folder.join("wages.csv"), &read(&repository().join("tests/data/CPS1985.csv")));
    let first = if tool == Tool::Quarto { "job.qmd" } else { "job.md" };
    let names: Vec<String> =
        [first.to_owned()].into_iter().chain((1..chapters).map(|number| format!("c{number}.md"))).collect();
    for (number, name) in names.iter().enumerate() {
        write(&folder.join(name), &chapter::text(tool, number));
    }
    if chapters > 1 {
        write(&folder.join("repgen.toml"), &format!("title = \"Wages\"\nchapters = {names:?}\n"));
    }
    folder
}

pub fn build(peers: &Peers, our_format: &str, their_format: &str) -> Comparison {
    let (our_folder, their_folder) = (project("chapter", Tool::Repgen, 1), project("quarto", Tool::Quarto, 1));
    let compared = Comparison::in_turns(3, || {
        let (ours, _) = peers.measure(&our_folder, &[REPGEN, "build", "--to", &format!("{our_format},json")], 11);
        let (theirs, _) = peers.measure(&their_folder, &["quarto", "render", "job.qmd", "--to", their_format], 1);
        Comparison { ours, peers: vec![("Quarto", theirs)] }
    });
    let results = our_results(&our_folder);
    let slopes = (0..MODELS).map(|model| &results["models"][format!("m{model}")]["terms"][1]);
    let numbers: Vec<_> = slopes.flat_map(|slope| [slope["estimate"].clone(), slope["se"].clone()]).collect();
    assert_agreement("Quarto", &read(&their_folder.join("answer.txt")), &numbers, 1e-8);
    compared
}

/// Quarto previews one chapter, however many ours watches.
pub fn watch(peers: &Peers, chapters: usize) -> Comparison {
    static QUARTO: OnceLock<Cost> = OnceLock::new();
    let theirs = *QUARTO.get_or_init(|| {
        let folder = project("quarto", Tool::Quarto, 1);
        // With knitr's cache, an edit to the prose runs no model again.
        let words = ["quarto", "preview", "job.qmd", "--to", "html", "--cache", "--no-browser", "--host", "127.0.0.1"];
        save_to_page(peers.command(&folder, &words), &folder.join("job.qmd"), 3, Duration::from_millis(50))
    });
    let folder = project("chapter", Tool::Repgen, chapters);
    Comparison { ours: our_save_to_page(peers, &folder, 15), peers: vec![("Quarto", theirs)] }
}

/// Each edit changes `job.md` wherever it says [`MARKER`].
pub fn our_save_to_page(peers: &Peers, folder: &Path, edits: usize) -> Cost {
    save_to_page(peers.command(folder, &[REPGEN, "watch"]), &folder.join("job.md"), edits, Duration::from_millis(2))
}

/// A preview server, stopped with all that it started.
struct Preview(std::process::Child);

impl Drop for Preview {
    fn drop(&mut self) {
        _ = Command::new("sh")
            .args(["-c", &format!("kill -- -{0} 2>/dev/null || kill -TERM -{0}", self.0.id())])
            .status();
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The median time from a save until the server gives out the new words.
fn save_to_page(mut command: Command, source: &Path, edits: usize, between_requests: Duration) -> Cost {
    let port = TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr()).expect("a free port").port();
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.args(["--port", &port.to_string()]).stdout(Stdio::null()).stderr(Stdio::null());
    let mut preview = Preview(command.spawn().expect("the preview starts"));
    let mut until_served = |words: &str| {
        let started = Instant::now();
        while !page(port).is_ok_and(|page| memchr::memmem::find(&page, words.as_bytes()).is_some()) {
            assert!(matches!(preview.0.try_wait(), Ok(None)), "{:?} has stopped", command.get_args());
            assert!(started.elapsed() < Duration::from_secs(90), "`{words}` was never served");
            std::thread::sleep(between_requests);
        }
        started.elapsed().as_secs_f64()
    };
    until_served(MARKER);
    let text = read(source);
    let times = (0..edits).map(|edit| {
        // An author's pause, long enough for the PDF to be under way at the next save.
        std::thread::sleep(Duration::from_millis(600));
        let words = format!("{MARKER}, number {edit} of several");
        write(source, &text.replace(MARKER, &words));
        until_served(&words)
    });
    Cost { seconds: median(times.collect()), megabytes: None }
}

fn page(port: u16) -> std::io::Result<Vec<u8>> {
    let mut stream = TcpStream::connect(("127.0.0.1", port))?;
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    stream.write_all(
        format!("GET /job.html HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: close\r\n\r\n").as_bytes(),
    )?;
    let mut reply = Vec::new();
    stream.read_to_end(&mut reply)?;
    Ok(reply)
}
