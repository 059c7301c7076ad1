//! rustls on AWS-LC: TLS 1.3 with X25519MLKEM768, AES-128-GCM and ECDSA P-256, and no tickets.
//!
//! A party sends one certificate. Its peer checks it against a root or, if it is pinned, only compares
//! it with the one it holds. Either way the peer checks the handshake's signature.

use super::side::Side;
use anyhow::Result;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{Resumption, WebPkiServerVerifier};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, aws_lc_rs};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::server::{NoServerSessionStorage, WebPkiClientVerifier};
use rustls::{
    CertificateError, ClientConfig, ClientConnection, Connection, DigitallySignedStruct,
    DistinguishedName, Error, RootCertStore, ServerConfig, ServerConnection, SignatureScheme,
};
use std::io::{BufRead, Write};
use std::sync::Arc;

const NAME: &str = "server.example";

impl Side for Connection {
    fn take_outgoing(&mut self, wire: &mut Vec<u8>) {
        while self.wants_write() {
            self.write_tls(wire).expect("a vector takes everything");
        }
    }

    fn receive(&mut self, mut wire: &[u8], data: &mut Vec<u8>) -> Result<()> {
        while !wire.is_empty() {
            self.read_tls(&mut wire)?;
            self.process_new_packets()?;
            while let Ok(chunk @ [_, ..]) = self.reader().into_first_chunk() {
                data.extend_from_slice(chunk);
                let count = chunk.len();
                self.reader().consume(count);
            }
        }
        Ok(())
    }

    fn send(&mut self, data: &[u8]) -> Result<()> {
        Ok(self.writer().write_all(data)?)
    }

    fn is_handshaking(&self) -> bool {
        rustls::CommonState::is_handshaking(self)
    }
}

#[derive(Debug)]
struct Pinned(CertificateDer<'static>, WebPkiSupportedAlgorithms);

impl Pinned {
    fn compare(&self, certificate: &CertificateDer) -> Result<(), Error> {
        let unknown = CertificateError::UnknownIssuer.into();
        (*certificate == self.0).then_some(()).ok_or(unknown)
    }
}

/// The methods that both of rustls's verifier traits have.
macro_rules! verify_signatures {
    () => {
        fn verify_tls12_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            rustls::crypto::verify_tls12_signature(message, certificate, signed, &self.1)
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            rustls::crypto::verify_tls13_signature(message, certificate, signed, &self.1)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            vec![SignatureScheme::ECDSA_NISTP256_SHA256]
        }
    };
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.compare(certificate)?;
        Ok(ServerCertVerified::assertion())
    }

    verify_signatures!();
}

impl ClientCertVerifier for Pinned {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.compare(certificate)?;
        Ok(ClientCertVerified::assertion())
    }

    verify_signatures!();
}

type Identity = (CertificateDer<'static>, PrivateKeyDer<'static>);

/// A root, and the server's and the client's certificates under it.
fn certificates() -> Result<(RootCertStore, Identity, Identity)> {
    let new_key = || KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256);
    let mut root = CertificateParams::default();
    root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let root = CertifiedIssuer::self_signed(root, new_key()?)?;
    let issue = |name: &str| -> Result<Identity> {
        let (key, mut leaf) = (new_key()?, CertificateParams::new([name.into()])?);
        leaf.distinguished_name
            .push(rcgen::DnType::CommonName, name);
        Ok((leaf.signed_by(&key, &root)?.into(), key.into()))
    };
    let mut roots = RootCertStore::empty();
    roots.add(root.der().clone())?;
    Ok((roots, issue(NAME)?, issue("client.example")?))
}

pub fn connector(mutual: bool, pinned: bool) -> Result<impl Fn() -> Result<[Connection; 2]>> {
    let provider = Arc::new(CryptoProvider {
        cipher_suites: vec![aws_lc_rs::cipher_suite::TLS13_AES_128_GCM_SHA256],
        kx_groups: vec![aws_lc_rs::kx_group::X25519MLKEM768],
        ..aws_lc_rs::default_provider()
    });
    let (roots, server_identity, client_identity) = certificates()?;
    let (of_server, of_client): (Arc<dyn ServerCertVerifier>, Arc<dyn ClientCertVerifier>);
    if pinned {
        let algorithms = provider.signature_verification_algorithms;
        of_server = Arc::new(Pinned(server_identity.0.clone(), algorithms));
        of_client = Arc::new(Pinned(client_identity.0.clone(), algorithms));
    } else {
        let (roots, provider) = (Arc::new(roots), || provider.clone());
        of_server =
            WebPkiServerVerifier::builder_with_provider(roots.clone(), provider()).build()?;
        of_client = WebPkiClientVerifier::builder_with_provider(roots, provider()).build()?;
    }

    let versions = &[&rustls::version::TLS13];
    let client = ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(versions)?
        .dangerous()
        .with_custom_certificate_verifier(of_server);
    let server = ServerConfig::builder_with_provider(provider).with_protocol_versions(versions)?;
    let (mut client, server) = if mutual {
        let (certificate, key) = client_identity;
        let client = client.with_client_auth_cert(vec![certificate], key)?;
        (client, server.with_client_cert_verifier(of_client))
    } else {
        (client.with_no_client_auth(), server.with_no_client_auth())
    };
    let mut server = server.with_single_cert(vec![server_identity.0], server_identity.1)?;
    client.resumption = Resumption::disabled();
    server.session_storage = Arc::new(NoServerSessionStorage {});
    server.send_tls13_tickets = 0;
    server.send_half_rtt_data = true;

    let (client, server) = (Arc::new(client), Arc::new(server));
    let name = ServerName::try_from(NAME)?;
    Ok(move || {
        let client = ClientConnection::new(client.clone(), name.clone())?;
        Ok([client.into(), ServerConnection::new(server.clone())?.into()])
    })
}
