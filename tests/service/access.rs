//! Tokens, TLS, reflection, and what is refused at start-up.

use gridjudge::wire::pb;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use tonic::{Code, Request, Status};
use tonic_reflection::pb::{v1, v1alpha};

use crate::support::case::Case;
use crate::support::command::{Folder, finish};
use crate::support::worker::Worker;

fn bearing<T>(header: Option<&str>, message: T) -> Request<T> {
    let mut request = Request::new(message);
    if let Some(header) = header {
        request.metadata_mut().insert("authorization", header.parse().unwrap());
    }
    request
}

/// Asks one version of reflection for the file that defines the service.
macro_rules! reflect {
    ($version:ident, $worker:expr, $header:expr) => {
        async {
            use $version::server_reflection_request::MessageRequest::FileContainingSymbol;
            let channel = $worker.endpoint().connect().await.unwrap();
            let mut client =
                $version::server_reflection_client::ServerReflectionClient::new(channel);
            let message_request = Some(FileContainingSymbol("gridjudge.v1.JudgeService".into()));
            let question = $version::ServerReflectionRequest { message_request, host: "".into() };
            let call =
                client.server_reflection_info(bearing($header, tokio_stream::iter([question])));
            let answer = call.await?.into_inner().message().await?.unwrap();
            Ok::<_, Status>(prost::Message::encode_to_vec(&answer))
        }
        .await
    };
}

fn folder_with_a_case() -> Folder {
    let folder = Folder::new();
    folder.write("case.jsonl", Case::counting(4).line());
    folder
}

/// Writes `NAME-ca.pem`, and `NAME.pem` and `NAME.key` signed by it.
fn write_certificates(folder: &Folder, name: &str) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(rcgen::DnType::CommonName, name);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let leaf = CertificateParams::new(["127.0.0.1".into()]).unwrap().signed_by(&key, &authority);
    folder.write(&format!("{name}-ca.pem"), authority.pem());
    folder.write(&format!("{name}.pem"), leaf.unwrap().pem());
    folder.write(&format!("{name}.key"), key.serialize_pem());
}

#[tokio::test]
async fn the_token_guards_every_call_but_health() {
    let folder = folder_with_a_case();
    folder.write("token", "\u{feff}sesame\r\n").write("other", "sesam");
    let worker = Worker::spawn(&mut folder.command("serve --token-file token --log-level trace"));
    let mut stub = worker.stub().await;
    for header in
        [None, Some("Bearer sesam"), Some("Bearer sesame2"), Some("Bearer "), Some("sesame")]
    {
        let statuses = [
            stub.describe(bearing(header, pb::DescribeRequest {})).await.unwrap_err(),
            stub.solve(bearing(header, pb::SolveRequest::default())).await.unwrap_err(),
            stub.explain(bearing(header, pb::ExplainRequest::default())).await.unwrap_err(),
            stub.evaluate_batch(bearing(header, pb::EvaluateBatchRequest::default()))
                .await
                .unwrap_err(),
            stub.evaluate(bearing(header, tokio_stream::empty())).await.unwrap_err(),
            stub.grade(bearing(header, tokio_stream::empty())).await.unwrap_err(),
            reflect!(v1, worker, header).unwrap_err(),
            reflect!(v1alpha, worker, header).unwrap_err(),
        ];
        assert_eq!(statuses.map(|status| status.code()), [Code::Unauthenticated; 8]);
    }
    let header = Some("bearer sesame");
    for file in [reflect!(v1, worker, header), reflect!(v1alpha, worker, header)] {
        assert!(String::from_utf8_lossy(&file.unwrap()).contains("EvaluateBatchRequest"));
    }

    let eval = format!("eval case.jsonl --server {}", worker.url());
    assert_eq!(folder.gridjudge(&format!("{eval} --token-file token")).code, 0);
    assert_eq!(finish(folder.command(&eval).env("GRIDJUDGE_TOKEN", "sesame"), b"").code, 0);
    folder
        .gridjudge(&format!("{eval} --token-file other"))
        .assert_failed("token is missing or wrong");
    assert_eq!(folder.gridjudge(&format!("health --server {}", worker.url())).out, "SERVING\n");
    worker.logged("status", "OK").await;
    assert!(!worker.log().iter().any(|line| line.to_string().contains("sesam")));
}

#[test]
fn tls_and_mutual_tls() {
    let folder = folder_with_a_case();
    ["server", "client", "stranger"].into_iter().for_each(|name| write_certificates(&folder, name));
    let serve = "serve --tls-cert server.pem --tls-key server.key";
    let run = |worker: &Worker, command: &str| {
        folder.gridjudge(&format!("{command} --server https://{}", worker.address))
    };

    let worker = Worker::spawn(&mut folder.command(serve));
    assert_eq!(run(&worker, "eval case.jsonl --tls-ca server-ca.pem").lines()[0]["answer"], "4");
    assert_eq!(run(&worker, "health --tls-ca server-ca.pem").code, 0);
    let (plain, port) = (Worker::start(""), worker.address.rsplit(':').next().unwrap());
    for (server, advice) in [
        (worker.url(), "speaks TLS; use an https:// URL"),
        (format!("https://{} --tls-ca server-ca.pem", plain.address), "use an http:// URL"),
        (format!("https://{} --tls-ca stranger-ca.pem", worker.address), "unknown CA; give"),
        (format!("https://localhost:{port} --tls-ca server-ca.pem"), "use a name from"),
        (format!("http://{}", plain.monitor), "is not a worker; check the port"),
    ] {
        for command in ["eval case.jsonl", "health"] {
            folder.gridjudge(&format!("{command} --server {server}")).assert_failed(advice);
        }
    }

    let worker =
        Worker::spawn(&mut folder.command(&format!("{serve} --tls-client-ca client-ca.pem")));
    let eval = "eval case.jsonl --tls-ca server-ca.pem";
    let showing = |name| format!("{eval} --client-cert {name}.pem --client-key {name}.key");
    assert_eq!(run(&worker, &showing("client")).lines()[0]["answer"], "4");
    run(&worker, &showing("stranger")).assert_failed("from a CA that it trusts");
    run(&worker, eval).assert_failed("give --client-cert and --client-key");
}

#[test]
fn a_worker_that_cannot_start_safely_says_why_in_one_line() {
    let (folder, worker) = (Folder::new(), Worker::start(""));
    write_certificates(&folder, "server");
    folder.write("blank", " \n");
    let tls = "--tls-cert server.pem --tls-key";
    for (options, cause) in [
        (worker.address.clone(), "cannot listen on 127.0.0.1:"),
        ("0.0.0.0:0".into(), "--allow-anonymous"),
        (format!("0.0.0.0:0 {tls} server.key"), "--allow-anonymous"),
        ("127.0.0.1:0 --token-file blank".into(), "blank: the token is empty"),
        (format!("127.0.0.1:0 {tls} absent.key"), "cannot read absent.key"),
        (format!("127.0.0.1:0 {tls} blank"), "cannot use the TLS"),
        (format!("127.0.0.1:0 {tls} server.key --tls-client-ca blank"), "cannot use the TLS"),
    ] {
        folder.gridjudge(&format!("serve --listen {options}")).assert_failed(cause);
    }
    let mut serve = folder.command("serve --listen 127.0.0.1:0");
    finish(serve.env("GRIDJUDGE_TOKEN", ""), b"")
        .assert_failed("GRIDJUDGE_TOKEN: the token is empty");
}
