//! A client that spreads a batch over several streams and survives the loss of a worker.
//!
//! A load balancer places whole streams, so a batch goes in chunks over a few streams that are
//! renewed as it runs. When one fails, only what it left unanswered is sent again.
//!
//! ```
//! use gridjudge::Strictness;
//! use gridjudge::client::{Client, Options};
//! use gridjudge::wire::pb::{Answer, TestCase, answer, case_result::Outcome, test_case::Input};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
//! # let url = format!("http://{}", listener.local_addr()?);
//! # let server = gridjudge::server::Server::new(Default::default())?;
//! # tokio::spawn(server.run(listener, None, std::future::pending()));
//! let client = Client::connect(&url, Options::default()).await?;
//! let json = r#"{"n": 2, "m": 2, "x": 0, "y": 0, "queries": [[2, 1], [0, 1]]}"#;
//! let case = TestCase { input: Some(Input::Json(json.into())), ..Default::default() };
//!
//! let result = client.solve(case, Strictness::Wide).await?;
//! let four = Answer { value: Some(answer::Value::Json("\"4\"".into())) };
//! assert_eq!(result.outcome, Some(Outcome::Answer(four)));
//! # Ok(()) }
//! ```

mod api;
mod chunk;
mod dial;
mod error;
mod fit;
mod lane;
mod lanes;
mod mistakes;
mod packer;
mod parts;
mod pool;
mod pulse;
mod reply;
mod retry;

pub use api::{Client, Grader};
pub(crate) use chunk::Chunk;
pub use dial::{Options, is_serving};
pub use error::Error;
pub(crate) use fit::{Unfit, fit_case, fit_json_case, max_item_bytes};
pub use lanes::Replies;
pub(crate) use packer::Packer;
pub(crate) use parts::Held;
pub use retry::OnWait;
