//! `Explain`: every step is what the oracle does, and the last one is the answer.

use gridjudge::wire::pb::{self, FrameEffect, explain_response::Trace};
use tonic::Code;

use crate::support::arbitrary::{apps, ball, frame, samples};
use crate::support::case::json_case;
use crate::support::case::{Answer, Case, board_rows, structure_rows};
use crate::support::command::Folder;
use crate::support::oracle::{self, Wall};
use crate::support::worker::{Stub, Worker};
use crate::support::workloads::{staircase, towers};

/// The answer, and all pages of a few steps each.
async fn pages(stub: &mut Stub, case: &Case) -> (Answer, Vec<Trace>) {
    let (mut first_step, mut pages) = (0, Vec::new());
    loop {
        let test_case = Some(case.typed());
        let request =
            pb::ExplainRequest { test_case, first_step, page_size: 7, ..Default::default() };
        let page = stub.explain(request).await.unwrap().into_inner();
        pages.push(page.trace.unwrap());
        let Some(next) = page.next_step else { return (Answer::of(&page.result.unwrap()), pages) };
        first_step = next;
    }
}

#[tokio::test]
async fn apps_moves_lead_from_board_to_board() {
    let worker = Worker::start("");
    let mut stub = worker.stub().await;
    for case in samples(apps(1..=10, 0..=20), 100) {
        let (answer, pages) = pages(&mut stub, &case).await;
        let Case::Apps { mut board, commands } = case else { unreachable!() };
        let mut commands = commands.into_iter();
        for page in pages {
            let Trace::Apps(page) = page else { panic!("{page:?}") };
            assert_eq!(board_rows(&page.before.unwrap()), board);
            for step in page.steps {
                let [id, arrow] = commands.next().unwrap();
                assert_eq!([step.app_id.into(), i64::from(step.arrow)], [id, arrow]);
                assert!(step.moves.iter().any(|moved| moved.app_id == step.app_id));
                let mut apps = oracle::apps_on(&board);
                for moved in step.moves {
                    let app =
                        apps.iter_mut().find(|app| app.id == i64::from(moved.app_id)).unwrap();
                    let from = [moved.from_row, moved.from_column, moved.size].map(i64::from);
                    assert_eq!([app.top, app.left, app.size], from);
                    (app.top, app.left) = (moved.to_row.into(), moved.to_column.into());
                    let gain =
                        (app.top + app.left - from[0] - from[1]) * if arrow <= 2 { 1 } else { -1 };
                    assert_eq!(moved.wrapped, gain <= 0);
                }
                board = oracle::push(&board, id, arrow);
                assert_eq!(oracle::painted(&board, &apps), board);
            }
        }
        assert_eq!((Answer::Rows(board), commands.len()), (answer, 0));
    }
}

#[tokio::test]
async fn each_ball_rectangle_holds_exactly_the_starts_of_the_queries_left() {
    let worker = Worker::start("");
    let mut stub = worker.stub().await;
    for case in samples(ball(7, 1..=20), 150) {
        let (answer, pages) = pages(&mut stub, &case).await;
        let Case::Ball { n, m, x, y, queries } = case else { unreachable!() };
        let cells = || (0..n).flat_map(|row| (0..m).map(move |column| [row, column]));
        let (mut undone, mut count) = (queries.len(), 1);
        let mut starts = Some(pb::Rectangle {
            top: x as u32,
            bottom: x as u32,
            left: y as u32,
            right: y as u32,
        });
        let mut emptied_by = None;
        for page in pages {
            let Trace::Ball(page) = page else { panic!("{page:?}") };
            assert_eq!(page.before, starts);
            emptied_by = page.emptied_by;
            for step in page.steps {
                (undone, starts) = (undone - 1, step.starts);
                assert_eq!(step.query as usize, undone);
                let inside = |&[row, column]: &[i64; 2]| {
                    starts.is_some_and(|r| {
                        (r.top..=r.bottom).contains(&(row as u32))
                            && (r.left..=r.right).contains(&(column as u32))
                    })
                };
                let arrives =
                    |&cell: &[i64; 2]| oracle::roll([n, m], cell, &queries[undone..]) == [x, y];
                assert!(cells().filter(inside).eq(cells().filter(arrives)));
                count = cells().filter(inside).count() as i64;
            }
        }
        assert_eq!(
            (Answer::Count(count), emptied_by),
            (answer, (count == 0).then_some(undone as u32))
        );
        assert!(count == 0 || undone == 0);
    }
}

#[tokio::test]
async fn an_ignored_operation_names_every_piece_that_would_not_stand() {
    let worker = Worker::start("");
    let mut stub = worker.stub().await;
    let rows = |wall: &Wall| wall.iter().map(Vec::from).collect::<Vec<_>>();
    for case in samples(frame(1..=7, 0..=120), 100) {
        let (answer, pages) = pages(&mut stub, &case).await;
        let Case::Frame { build_frame, .. } = case else { unreachable!() };
        let (mut wall, mut operations) = (Wall::new(), build_frame.into_iter());
        for page in pages {
            let Trace::Frame(page) = page else { panic!("{page:?}") };
            assert_eq!(structure_rows(&page.before.unwrap()), rows(&wall));
            for step in page.steps {
                let ([x, y, kind, action], mut after) = (operations.next().unwrap(), wall.clone());
                let changes = if action == 1 {
                    after.insert([x, y, kind])
                } else {
                    after.remove(&[x, y, kind])
                };
                let falling = after.iter().copied().filter(|&piece| !oracle::stands(&after, piece));
                let named =
                    step.unsupported.iter().map(|p| [p.x, p.y, p.kind as u32].map(i64::from));
                assert!(falling.eq(named), "{step:?}");
                let effect = match (changes, step.unsupported.is_empty()) {
                    (false, _) => FrameEffect::Redundant,
                    (true, true) => FrameEffect::Applied,
                    (true, false) => FrameEffect::Ignored,
                };
                assert_eq!(step.effect(), effect);
                oracle::operate(&mut wall, [x, y, kind, action]);
            }
        }
        assert_eq!((Answer::Rows(rows(&wall)), operations.len()), (answer, 0));
    }
}

/// The client has the default limit of 4 MiB a response.
#[tokio::test]
async fn the_largest_pages_fit_a_response() {
    let worker = Worker::start("");
    let mut stub = worker.stub().await;
    for (case, first_step, total) in
        [(staircase(16, 10_000), 0, 10_000), (towers(1_000, 100_000), 99_000, 100_000)]
    {
        let request = pb::ExplainRequest {
            test_case: Some(case.json()),
            strict: false,
            first_step,
            page_size: u32::MAX,
            picture: false,
        };
        let page = stub.explain(request).await.unwrap().into_inner();
        assert_eq!((page.total_steps, page.next_step), (total, Some(first_step + 500)));
    }
    assert_eq!(
        stub.explain(pb::ExplainRequest::default()).await.unwrap_err().code(),
        Code::InvalidArgument
    );
}

#[tokio::test]
async fn a_picture_is_the_commands_and_its_page_is_shortened_to_fit() {
    let (worker, folder) = (Worker::start(""), Folder::new());
    for (case, shortened) in [(towers(5, 8), false), (staircase(16, 600), true)] {
        let line = case.line().replacen('{', r#"{"id": "<a>", "output": [[1]], "#, 1);
        let test_case = Some(json_case(&line));
        let request =
            pb::ExplainRequest { test_case, page_size: 500, picture: true, ..Default::default() };
        let page = worker.stub().await.explain(request).await.unwrap().into_inner();
        let end = page.next_step.unwrap_or(500);
        assert_eq!(end < 500, shortened);
        if let Some(pb::explain_response::Trace::Apps(trace)) = &page.trace {
            assert_eq!(trace.steps.len(), end as usize);
        }
        folder.write("case.jsonl", line);
        let drawn = folder.gridjudge(&format!("explain case.jsonl --steps 0..{end} --svg -"));
        assert!(page.svg.starts_with("<svg") && page.svg == drawn.out);
    }
}
