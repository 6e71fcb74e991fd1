//! `JudgeService`: each RPC, as admission and then a function of the pipeline.

use std::sync::Arc;

use bytes::Bytes;
use prost::Message;
use tonic::{Request, Response, Status, Streaming};

use super::call::{Gate, Method};
use super::describe::describe;
use super::generated::judge_service_server::JudgeService;
use super::requests::{self, Requests};
use super::stream::{self, Responses};
use crate::pipeline::{self, Engine, Fault, Queue, Tally};

type Incoming = Request<Streaming<Bytes>>;
type Outgoing<T> = Result<Response<T>, Status>;

#[derive(Clone)]
pub(super) struct Judge {
    pub gate: Arc<Gate>,
    pub engine: Engine,
}

impl Judge {
    fn requests(&self, request: Incoming) -> Requests {
        requests::numbered(request.into_inner(), self.gate.options.max_request_bytes)
    }

    async fn unary<F: Future<Output = Result<Bytes, Fault>>>(
        &self,
        name: &'static str,
        request: Incoming,
        respond: impl FnOnce(Bytes) -> F,
    ) -> Outgoing<Bytes> {
        let call = self.gate.admit(Method::Unary(name), &request)?;
        let request = requests::only(self.requests(request), self.gate.options.stall);
        let work = async { respond(request.await?).await };
        let outcome = call.in_time(work).await;
        call.finish(outcome).map(Response::new)
    }

    fn streaming<F: Future<Output = Result<(), Fault>> + Send + 'static>(
        &self,
        name: &'static str,
        request: Incoming,
        intake: impl FnOnce(Requests, Queue) -> F,
        summary: fn(&Tally) -> Bytes,
    ) -> Outgoing<Responses> {
        let call = self.gate.admit(Method::Streaming(name), &request)?;
        let (queue, outbox) = Queue::open(&self.engine);
        Ok(Response::new(stream::spawn(
            call,
            intake(self.requests(request), queue),
            outbox,
            summary,
        )))
    }
}

#[tonic::async_trait]
impl JudgeService for Judge {
    type EvaluateBatchStream = Responses;
    type EvaluateStream = Responses;
    type GradeStream = Responses;

    async fn solve(&self, request: Incoming) -> Outgoing<Bytes> {
        self.unary("Solve", request, |request| pipeline::solve(&self.engine, request)).await
    }

    async fn evaluate_batch(&self, request: Incoming) -> Outgoing<Responses> {
        let patience = self.gate.options.stall;
        let intake = move |requests, queue| async move {
            let request = requests::only(requests, patience).await?;
            pipeline::evaluate(tokio_stream::once(Ok((1, request))), queue).await
        };
        self.streaming("EvaluateBatch", request, intake, pipeline::batch_summary)
    }

    async fn evaluate(&self, request: Incoming) -> Outgoing<Responses> {
        self.streaming("Evaluate", request, pipeline::evaluate, pipeline::batch_summary)
    }

    async fn grade(&self, request: Incoming) -> Outgoing<Responses> {
        self.streaming("Grade", request, pipeline::grade, pipeline::grade_summary)
    }

    async fn explain(&self, request: Incoming) -> Outgoing<Bytes> {
        self.unary("Explain", request, |request| pipeline::explain(&self.engine, request)).await
    }

    async fn describe(&self, request: Incoming) -> Outgoing<Bytes> {
        let respond = async |_| Ok(describe(&self.gate.options).encode_to_vec().into());
        self.unary("Describe", request, respond).await
    }
}
