//! The client's side of full KEMTLS, after an SH that falls back.

use super::*;
use alloc::vec::Vec;
use core::mem;
use skye_primitives::Secret;

pub fn on_fallback_extensions(
    client: &mut Client,
    suite: CipherSuite,
    ee: &[u8],
) -> Result<ClientEvent, Abort> {
    let protocol = take_extensions(client, ee)?;
    if client.config.identity.is_some() {
        client.step = ClientStep::FallbackRequest(suite, protocol);
    } else {
        client.step = ClientStep::FallbackCertificate(suite, protocol);
    }
    Ok(ClientEvent::Nothing)
}

pub fn on_request(
    client: &mut Client,
    suite: CipherSuite,
    protocol: Vec<u8>,
    cr: &[u8],
) -> Result<ClientEvent, Abort> {
    parse_certificate_request(cr)?;
    absorb(&mut client.schedule, cr);
    client.step = ClientStep::FallbackCertificate(suite, protocol);
    Ok(ClientEvent::Nothing)
}

/// Anyone can come this far, so nothing but `trust` ties the key to the server.
pub fn on_server_key(
    client: &mut Client,
    suite: CipherSuite,
    protocol: Vec<u8>,
    trust: &impl Admission,
    scrt: &[u8],
) -> Result<ClientEvent, Abort> {
    let (kem, bytes) = parse_certificate(scrt)?;
    let pk_s = public_key(kem, bytes)?;
    require(trust.admits(&pk_s), Abort::UntrustedServerKey)?;
    absorb(&mut client.schedule, scrt);

    let coins = mem::replace(&mut client.coins, Secret([0; 32]));
    let (ct_s, ss_s) = pk_s.unpacked.encapsulate(&coins.0);
    let ckc = client_ciphertext(&ct_s);
    absorb(&mut client.schedule, &ckc);
    advance(&mut client.schedule, &ss_s);
    let cahts = traffic_secret(&client.schedule, C_AHS_TRAFFIC);
    let sahts = traffic_secret(&client.schedule, S_AHS_TRAFFIC);

    let mut terms = Terms {
        suite,
        protocol,
        server_key: pk_s,
        client_key: None,
        fell_back: true,
    };
    let (next, cats) = if let Some(sk_c) = &client.config.identity {
        let ccrt = certificate(sk_c.public.kem, &sk_c.public.bytes);
        absorb(&mut client.schedule, &ccrt);
        terms.client_key = Some(sk_c.public.clone());
        client.step = ClientStep::FallbackCiphertext(terms, sk_c.clone());
        (ccrt, None)
    } else {
        advance(&mut client.schedule, &Secret([0; 32]));
        let cf = own_finished(&mut client.schedule, C_FINISHED);
        client.step = ClientStep::FallbackFinished(terms);
        (cf, Some(traffic_secret(&client.schedule, C_AP_TRAFFIC)))
    };
    Ok(ClientEvent::FallbackKeys {
        suite,
        ckc,
        cahts,
        sahts,
        next,
        cats,
    })
}

pub fn on_challenge(
    client: &mut Client,
    terms: Terms,
    sk_c: &PrivateKey,
    skc: &[u8],
) -> Result<ClientEvent, Abort> {
    take_challenge(client, sk_c, skc)?;
    let suite = terms.suite;
    let cf = own_finished(&mut client.schedule, C_FINISHED);
    client.step = ClientStep::FallbackFinished(terms);
    Ok(ClientEvent::FallbackFinished {
        suite,
        cf,
        cats: traffic_secret(&client.schedule, C_AP_TRAFFIC),
    })
}

pub fn on_last_finished(
    client: &mut Client,
    terms: Terms,
    sf: &[u8],
) -> Result<ClientEvent, Abort> {
    check_finished(&client.schedule, S_FINISHED, sf)?;
    absorb(&mut client.schedule, sf);
    Ok(ClientEvent::FallbackEstablished {
        terms,
        sats: traffic_secret(&client.schedule, S_AP_TRAFFIC),
        ems: traffic_secret(&client.schedule, EXP_MASTER),
    })
}
