//! `JudgeService`: each RPC, as admission and then a function of the pipeline.

use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::{self, BoxFuture};
use http::{HeaderValue, Request, Response};
use prost::Message;
use tonic::Status;
use tonic::body::Body;
use tonic::metadata::MetadataMap;
use tonic::server::NamedService;
use tonic::transport::server::TcpConnectInfo;
use tower::Service;

use super::call::{Call, Method};
use super::describe::describe;
use super::ending::Ending;
use super::gate::Gate;
use super::requests::{Requests, ResponseBound};
use super::responses::Responses;
use crate::limits::MAX_RESPONSE_BYTES;
use crate::pipeline::{self, Fault, Queue, Tally};
use crate::transport::HEARTBEATS;

/// A two-byte case gets an error of about a hundred.
const RESULTS: ResponseBound = |request| request.saturating_mul(256).max(4 << 10);
const ANY_SIZE: ResponseBound = |_| MAX_RESPONSE_BYTES;

#[derive(Clone)]
pub(super) struct Judge(pub Arc<Gate>);

impl NamedService for Judge {
    const NAME: &str = "gridjudge.v1.JudgeService";
}

impl Service<Request<Body>> for Judge {
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response<Body>, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let judge = self.clone();
        Box::pin(async move {
            let mut response = judge.route(request).await.unwrap_or_else(Status::into_http);
            let accepted = HeaderValue::from_static("gzip,identity");
            response.headers_mut().insert("grpc-accept-encoding", accepted);
            Ok(response)
        })
    }
}

/// A call that has been let in.
struct Admitted {
    call: Call,
    requests: Requests,
    wants_heartbeats: bool,
}

impl Judge {
    async fn route(&self, request: Request<Body>) -> Result<Response<Body>, Status> {
        use Method::{Streaming, Unary};
        let (uri, turns) = (request.uri().clone(), || self.0.engine.turns());
        match uri.path().rsplit('/').next().unwrap_or_default() {
            "Solve" => {
                let admitted = self.admit(Unary("Solve"), RESULTS, request)?;
                unary(admitted, |request| pipeline::solve(turns(), request)).await
            }
            "Explain" => {
                let admitted = self.admit(Unary("Explain"), ANY_SIZE, request)?;
                unary(admitted, |request| pipeline::explain(turns(), request)).await
            }
            "GradeOne" => {
                let admitted = self.admit(Unary("GradeOne"), RESULTS, request)?;
                unary(admitted, |request| pipeline::grade_one(turns(), request)).await
            }
            "Generate" => {
                let admitted = self.admit(Streaming("Generate"), ANY_SIZE, request)?;
                let intake = async |requests: Requests, queue| {
                    pipeline::generate(requests.only().await?, queue).await
                };
                Ok(streaming(admitted, intake, pipeline::generate_summary))
            }
            "Describe" => {
                let admitted = self.admit(Unary("Describe"), RESULTS, request)?;
                unary(admitted, async |_| Ok(describe(&self.0.options).encode_to_vec())).await
            }
            "EvaluateBatch" => {
                let admitted = self.admit(Streaming("EvaluateBatch"), RESULTS, request)?;
                let intake = async |requests: Requests, queue| {
                    let request = tokio_stream::once(Ok((1, requests.only().await?)));
                    pipeline::evaluate(request, queue).await
                };
                Ok(streaming(admitted, intake, pipeline::batch_summary))
            }
            "Evaluate" => {
                let admitted = self.admit(Streaming("Evaluate"), RESULTS, request)?;
                let intake = |requests: Requests, queue| pipeline::evaluate(requests.all(), queue);
                Ok(streaming(admitted, intake, pipeline::batch_summary))
            }
            "Grade" => {
                let admitted = self.admit(Streaming("Grade"), ANY_SIZE, request)?;
                let intake = |requests: Requests, queue| pipeline::grade(requests.all(), queue);
                Ok(streaming(admitted, intake, pipeline::grade_summary))
            }
            _ => Err(Status::unimplemented("this worker has no such method")),
        }
    }

    fn admit(
        &self,
        method: Method,
        response_bound: ResponseBound,
        request: Request<Body>,
    ) -> Result<Admitted, Status> {
        let (head, body) = request.into_parts();
        let takes_gzip = match head.headers.get("grpc-encoding").map(HeaderValue::as_bytes) {
            None | Some(b"identity") => false,
            Some(b"gzip") => true,
            Some(_) => return Err(Status::unimplemented("grpc-encoding must be gzip or identity")),
        };
        let peer = head.extensions.get().and_then(TcpConnectInfo::remote_addr);
        let metadata = MetadataMap::from_headers(head.headers);
        let call =
            Call::admit(&self.0, method, peer, &metadata).map_err(|ending| ending.status())?;
        let requests = Requests::new(body, Arc::clone(&call.presence), takes_gzip, response_bound);
        Ok(Admitted { call, requests, wants_heartbeats: metadata.contains_key(HEARTBEATS) })
    }
}

async fn unary<F: Future<Output = Result<Vec<u8>, Fault>>>(
    Admitted { call, requests, .. }: Admitted,
    respond: impl FnOnce(Bytes) -> F,
) -> Result<Response<Body>, Status> {
    let (responses, response) = Responses::open(&call);
    let work = async {
        // The request's share covers the response until that has its own.
        let request = requests.only().await?;
        responses.send(&respond(request.clone()).await?)
    };
    if let Err(ending) = call.supervise(work).await {
        let status = ending.status();
        call.finish(Err(ending));
        return Err(status);
    }
    // A small response needs no task to see it off.
    let mut conclusion = Box::pin(responses.conclude(call, Ok(())));
    if (&mut conclusion).now_or_never().is_none() {
        tokio::spawn(conclusion);
    }
    Ok(response)
}

/// Gives the call a task. `intake` fills its queue, and `summary` has the last word.
fn streaming<F: Future<Output = Result<(), Fault>> + Send + 'static>(
    Admitted { mut call, requests, wants_heartbeats }: Admitted,
    intake: impl FnOnce(Requests, Queue) -> F,
    summary: fn(&Tally) -> Vec<u8>,
) -> Response<Body> {
    let (responses, response) = Responses::open(&call);
    let presence = &call.presence;
    let (queue, mut outbox) = Queue::open(presence.gate.engine.turns(), presence.account.clone());
    let intake = intake(requests, queue);
    tokio::spawn(async move {
        let work = async {
            // A fault in the requests waits for the results before it; one in delivery does not wait.
            let both = future::try_join(intake.map(Ok), responses.deliver(&mut outbox));
            let (intake, ()) = tokio::select! {
                biased;
                () = responses.abandoned() => Err(Fault::Abandoned),
                never = responses.beat(), if wants_heartbeats => match never {},
                both = both => both,
            }?;
            intake?;
            responses.send(&summary(outbox.tally()))
        };
        let outcome = call.supervise(work).await;
        if outcome == Err(Ending::ShuttingDown) {
            responses.deliver_finished(&mut outbox);
        }
        call.count(outbox.tally());
        drop(outbox);
        responses.conclude(call, outcome).await;
    });
    response
}
