//! The server's side of full KEMTLS, for a client that names a key which the server does not hold.

use super::*;
use alloc::vec::Vec;
use skye_primitives::Secret;
use skye_primitives::bytes::concat;

/// The second flight. The transcript keeps CH whole, with the ciphertext that goes unused.
pub fn fall_back(
    server: &mut Server,
    hello: &ClientHello,
    ch: &[u8],
) -> Result<ServerEvent, Abort> {
    require(offers_fallback(hello.suites), Abort::UnknownServerKey)?;
    let sk_s = server
        .config
        .fallback_key
        .clone()
        .ok_or(Abort::UnknownServerKey)?;
    let offer = take_offer(&server.config, hello, &sk_s, true)?;
    start(&mut server.schedule, &Secret([0; 32]));
    absorb(&mut server.schedule, ch);
    let sh = greet(server, &offer, Mode::Fallback);
    let chts = traffic_secret(&server.schedule, C_HS_TRAFFIC);
    let shts = traffic_secret(&server.schedule, S_HS_TRAFFIC);

    let ee = encrypted_extensions(&offer.terms.protocol);
    absorb(&mut server.schedule, &ee);
    let mut cr: Vec<u8> = Vec::new();
    if hello.mutual {
        cr = certificate_request();
        absorb(&mut server.schedule, &cr);
    }
    let scrt = certificate(sk_s.public.kem, &sk_s.public.bytes);
    absorb(&mut server.schedule, &scrt);
    let suite = offer.terms.suite;
    server.step = ServerStep::FallbackCiphertext(offer.terms, sk_s, hello.mutual);
    Ok(ServerEvent::FallbackFlight {
        suite,
        mutual: hello.mutual,
        sh,
        chts,
        shts,
        messages: concat(&[&ee, &cr, &scrt]),
    })
}

pub fn on_client_ciphertext(
    server: &mut Server,
    terms: Terms,
    sk_s: &PrivateKey,
    mutual: bool,
    ckc: &[u8],
) -> Result<ServerEvent, Abort> {
    let ss_s = decapsulate(&sk_s.unpacked, parse_client_ciphertext(ckc)?)?;
    absorb(&mut server.schedule, ckc);
    advance(&mut server.schedule, &ss_s);
    let event = ServerEvent::FallbackKeys {
        suite: terms.suite,
        cahts: traffic_secret(&server.schedule, C_AHS_TRAFFIC),
        sahts: traffic_secret(&server.schedule, S_AHS_TRAFFIC),
    };
    if mutual {
        server.step = ServerStep::FallbackCertificate(terms);
    } else {
        advance(&mut server.schedule, &Secret([0; 32]));
        server.step = ServerStep::FallbackFinished(terms);
    }
    Ok(event)
}

pub fn on_client_key(
    server: &mut Server,
    terms: Terms,
    policy: &impl Admission,
    ccrt: &[u8],
) -> Result<ServerEvent, Abort> {
    let pk_c = take_claim(server, policy, ccrt)?;
    let skc = challenge(server, &pk_c);
    let mut claimed = terms;
    claimed.client_key = Some(pk_c);
    server.step = ServerStep::FallbackFinished(claimed);
    Ok(ServerEvent::FallbackChallenge(skc))
}

pub fn on_first_finished(
    server: &mut Server,
    terms: Terms,
    cf: &[u8],
) -> Result<ServerEvent, Abort> {
    check_finished(&server.schedule, C_FINISHED, cf)?;
    absorb(&mut server.schedule, cf);
    let cats = traffic_secret(&server.schedule, C_AP_TRAFFIC);
    let sf = own_finished(&mut server.schedule, S_FINISHED);
    Ok(ServerEvent::FallbackEstablished {
        terms,
        cats,
        sf,
        sats: traffic_secret(&server.schedule, S_AP_TRAFFIC),
        ems: traffic_secret(&server.schedule, EXP_MASTER),
    })
}
