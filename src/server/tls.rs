//! A worker's side of TLS.

use std::error::Error;
use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};

/// A worker's TLS material, in PEM.
#[derive(Clone)]
pub struct Tls {
    /// Its certificate chain.
    pub certificates: Vec<u8>,
    /// Its private key.
    pub key: Vec<u8>,
    /// If set, every caller needs a certificate signed by one of these.
    pub client_ca: Option<Vec<u8>>,
}

impl Tls {
    pub(super) fn acceptor(&self) -> Result<TlsAcceptor, Box<dyn Error + Send + Sync>> {
        let certificates = |pem| CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>();
        #[allow(deprecated, reason = "it is the provider that tonic gives the client")]
        let provider = Arc::new(ring::default_provider());
        let verifier = match &self.client_ca {
            Some(pem) => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(certificates(pem)?);
                WebPkiClientVerifier::builder_with_provider(roots.into(), Arc::clone(&provider))
                    .build()?
            }
            None => WebPkiClientVerifier::no_client_auth(),
        };
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(verifier)
            .with_single_cert(
                certificates(&self.certificates)?,
                PrivateKeyDer::from_pem_slice(&self.key)?,
            )?;
        config.alpn_protocols = vec![b"h2".into()];
        Ok(Arc::new(config).into())
    }
}

impl std::fmt::Debug for Tls {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tls").field("mutual", &self.client_ca.is_some()).finish_non_exhaustive()
    }
}
