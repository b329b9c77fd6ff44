//! The server's certificate.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use einmal_books::{Code, Error, Result};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, crypto};

/// Both files are PEM.
#[derive(Clone, Debug)]
pub struct Tls {
    /// The server's own first, then its chain.
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl Tls {
    pub(crate) fn acceptor(&self) -> Result<TlsAcceptor> {
        let chain = CertificateDer::pem_file_iter(&self.certificate)
            .and_then(Iterator::collect)
            .map_err(|problem| unfit(&self.certificate, problem))?;
        let key =
            PrivateKeyDer::from_pem_file(&self.key).map_err(|problem| unfit(&self.key, problem))?;
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds anywhere")]
        let provider = crypto::ring::default_provider();
        let config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .and_then(|config| config.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|problem| unfit(&self.certificate, problem))?;
        Ok(Arc::new(config).into())
    }
}

fn unfit(path: &Path, problem: impl Display) -> Error {
    let cause = format!("{} cannot be used for TLS: {problem}.", path.display());
    Error::new(Code::InvalidCertificate, cause)
        .next("Give a certificate and the private key that belongs to it, both as PEM.")
}
