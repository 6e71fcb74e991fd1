//! `grade --run`: builds and runs a class's hand-ins, and has their outputs graded.

mod hand_ins;
mod markdown;
mod notes;
mod placing;
mod pool;
mod test_inputs;
mod work;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::{env, thread};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::scoring::Scoring;
use crate::cli::batch::tell;
use crate::cli::cases::Origin;
use crate::cli::exit::Exit;
use crate::cli::feed::Feeder;
use crate::cli::runs::LimitArgs;
use crate::client::Held;
use crate::grading::{CaseError, ErrorCode};
use crate::running::{Sandbox, Workshop};
use hand_ins::HandIn;
use notes::Notes;
use test_inputs::Tests;
use work::{Bench, Finding};

#[derive(clap::Args)]
#[command(next_help_heading = "Running hand-ins")]
#[command(mut_arg("time_limit", |arg| arg.conflicts_with("submissions")))]
#[command(mut_arg("memory_limit_mib", |arg| arg.conflicts_with("submissions")))]
pub(super) struct RunArgs {
    /// Build and run the solution files in this folder, in a sandbox: ID.py, or ID/PROBLEM.py.
    /// C++, Java and JavaScript work too
    #[arg(long, value_name = "FOLDER", conflicts_with = "submissions")]
    pub run: Option<PathBuf>,
    /// Write a note for each contestant into this new or empty folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "submissions")]
    feedback: Option<PathBuf>,
    /// Run the files as you, with no sandbox. Only for files that you trust
    #[arg(long, conflicts_with = "submissions")]
    no_sandbox: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) async fn grade(args: &super::Args, folder: &Path) -> Result<Exit> {
    let RunArgs { feedback, no_sandbox, limits, .. } = &args.class;
    let own: Vec<&Path> =
        [&args.tests].into_iter().chain(&args.output).chain(feedback).map(AsRef::as_ref).collect();
    let sandbox = (!no_sandbox).then(|| Sandbox::new(secrets(folder, &own))).transpose()?;
    // Before the reports' draft, which may be in the same folder.
    let mut notes = feedback.as_deref().map(Notes::open).transpose()?;
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {elapsed}")?;
    let progress = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
    let mut inputs = Vec::new();
    let scoring = Scoring::open(args, folder, progress.clone(), |test| {
        inputs.extend(test_inputs::input_of(test));
    });
    let scoring = scoring.await?;
    // No output can have a withdrawn test's id, so a mistyped one is known already.
    scoring.withdrawn.check_all_met()?;
    let tests = Tests::new(inputs, &scoring.test_set().test_ids)?;
    let mut hand_ins = hand_ins::list(folder, &tests.problems(), &own)?;
    let (_scratch, workshop) = limits.workshop(sandbox)?;
    prove_languages(&workshop, &mut hand_ins);

    let bench = Bench { workshop, tests, progress, explains: notes.is_some() };
    let (sender, findings) = mpsc::channel();
    let exit = scoring.run(
        move |feeder| send(feeder, &bench, &hand_ins, &sender),
        |report| {
            let findings = findings.recv()?;
            notes.as_mut().map_or(Ok(()), |notes| notes.write(report, &findings))
        },
    );
    let exit = exit.await?;
    notes.map_or(Ok(()), Notes::finish)?;
    Ok(exit)
}

/// What no hand-in may see. Drafts are written beside our `own` files, and answers kept there.
fn secrets(hand_ins: &Path, own: &[&Path]) -> Vec<PathBuf> {
    let mut secrets = vec![hand_ins.into(), env::temp_dir()];
    secrets.extend(env::home_dir().into_iter().chain(env::current_dir()));
    for path in own.iter().filter_map(|path| path.canonicalize().or(std::path::absolute(path)).ok())
    {
        secrets.extend(path.ancestors().skip(1).find(|folder| folder.exists()).map(PathBuf::from));
        secrets.push(path);
    }
    secrets
}

/// Gives an error, and so no score, to each hand-in in a language that does not work here.
fn prove_languages(workshop: &Workshop, hand_ins: &mut [HandIn]) {
    let sources = hand_ins.iter().flat_map(|hand_in| hand_in.sources.iter().flatten());
    let in_use: HashMap<_, _> = sources.map(|source| (source.language.name, source)).collect();
    let (in_use, mut faults) = (Vec::from_iter(in_use.into_values()), HashMap::new());
    for at_once in in_use.chunks(workshop.most_runs()) {
        thread::scope(|scope| {
            let proofs = at_once.iter().map(|source| {
                (source.language.name, scope.spawn(|| workshop.prove(source.language, source.kind)))
            });
            for (name, proof) in Vec::from_iter(proofs) {
                let proof = proof.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                if let Err(error) = proof {
                    tell(&format!("Hand-ins in {name} get no score: {error:#}"));
                    faults.insert(name, our_fault(&error));
                }
            }
        });
    }
    for HandIn { sources, .. } in hand_ins {
        let fault = sources.iter().flatten().find_map(|source| faults.get(source.language.name));
        if let Some(fault) = fault {
            *sources = Err(fault.clone());
        }
    }
}

/// Feeds each hand-in's outputs, in order. What a note can say of it goes to `findings` first.
fn send(
    feeder: &mut Feeder,
    bench: &Bench,
    hand_ins: &[HandIn],
    findings: &Sender<Vec<Finding>>,
) -> Result<()> {
    let sources = hand_ins.iter().flat_map(|hand_in| hand_in.sources.iter().flatten());
    pool::run(bench, sources.collect(), |results| {
        for HandIn { id, sources } in hand_ins {
            let ran = sources.as_ref().map_err(Clone::clone).and_then(|sources| {
                // All are taken, also after an error: the next belongs to the next hand-in.
                let own = Vec::from_iter(results.take(sources.len()));
                own.into_iter().collect::<Result<Vec<_>>>().map_err(|error| our_fault(&error))
            });
            let (mut outputs, mut found) = (Vec::new(), Vec::new());
            let ran = ran.map(|ran| {
                for one in ran {
                    let held = |(test, output)| (test, Held::Output(output));
                    outputs.extend(one.outputs.into_iter().map(held));
                    found.push(one.finding);
                }
            });
            _ = findings.send(found);
            feeder.push(Origin::Folder, |packer| match ran {
                Ok(()) => packer.outputs(id, outputs),
                Err(error) => packer.refuse(id, error),
            })?;
            feeder.flush()?;
        }
        Ok(())
    })
}

fn our_fault(error: &anyhow::Error) -> CaseError {
    CaseError::new(ErrorCode::Internal, format!("{error:#}"))
}
