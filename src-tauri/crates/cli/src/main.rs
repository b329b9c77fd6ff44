//! The `einmal` command. It reads arguments, calls one use case of the books, and prints the answer.

mod args;
mod commands;
mod output;
mod progress;

use std::process::ExitCode;

use crate::args::Cli;
use crate::output::Output;

/// An import allocates by the million on several threads, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::read();
    let out = Output { json: cli.json };
    commands::execute(cli, out).unwrap_or_else(|error| out.failure(&error)).into()
}
