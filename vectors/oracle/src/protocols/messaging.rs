//! MuDH, pqMuDH and a session's root step.

use super::Implementation::{self, Library, Specification};
use super::{Answer, Operation};
use crate::fields::Fields;
use skye_crypto::mudh::hazmat::{self, KemKeyPair, KeyPair};
use skye_crypto::mudh::{Error, PublicKey};
use skye_crypto::session;
use skye_specs::curve25519::BadKey;
use skye_specs::mudh::{self as spec, KemBytes, Refusal};

pub const OPERATIONS: &[Operation] = &[
    ("mudh_initiate", |fields, by| initiate(fields, by, None)),
    ("mudh_respond", |fields, by| respond(fields, by, None)),
    ("pqmudh_initiate", |fields, by| {
        let pq_b = fields.optional("pq_b")?.ok_or(Error::MissingKem)?;
        initiate(fields, by, Some((pq_b, fields.bytes("m")?)))
    }),
    ("pqmudh_respond", |fields, by| {
        let ct = fields.optional("ct")?.ok_or(Error::MissingKem)?;
        respond(fields, by, Some((fields.bytes("pq_b")?, ct)))
    }),
    ("root_step", root_step),
];

fn worded(refusal: Refusal) -> Error {
    match refusal {
        Refusal::Key(BadKey::NonCanonical) => Error::NonCanonicalKey,
        Refusal::Key(BadKey::Twist) => Error::TwistKey,
        Refusal::Key(BadKey::SmallOrder) => Error::SmallOrderKey,
        Refusal::KemKey => Error::InvalidKemKey,
        Refusal::Signature => Error::BadSignature,
        Refusal::MissingKem => Error::MissingKem,
        Refusal::UnexpectedKem => Error::UnexpectedKem,
        Refusal::NeutralSum => Error::NeutralSum,
        Refusal::Confirmation => Error::BadConfirmation,
    }
}

fn initiate(fields: &Fields, by: Implementation, pq: Option<(KemBytes, [u8; 32])>) -> Answer {
    let (ik_a, ek_a) = (fields.bytes("ik_a")?, fields.bytes("ek_a")?);
    let (ik_b, spk_b) = (fields.bytes("ik_b")?, fields.bytes("spk_b")?);
    let (opk_b, info) = (fields.optional("opk_b")?, fields.string("info")?);
    let (key, ct) = match by {
        Specification => {
            let kem = pq.map(|(pq_b, m)| spec::encapsulate(pq_b, m));
            let (kem, ct) = kem.transpose().map_err(worded)?.unzip();
            let agreement = spec::initiate(ik_a, ek_a, ik_b, spk_b, opk_b, kem, &info);
            (agreement.map_err(worded)?.key, ct)
        }
        Library => {
            let kem = pq.map(|(pq_b, m)| hazmat::encapsulate(&pq_b, &m));
            let (kem, ct) = kem.transpose()?.unzip();
            let [ik_a, ek_a] = [&ik_a, &ek_a].map(KeyPair::from_secret);
            // In the specification's order, so that of several bad keys the same one is named.
            let (spk_b, ik_b) = (
                PublicKey::from_bytes(&spk_b)?,
                PublicKey::from_bytes(&ik_b)?,
            );
            let opk_b = opk_b.as_ref().map(PublicKey::from_bytes).transpose()?;
            let (key, _) = hazmat::initiate(
                &ik_a,
                &ek_a,
                &ik_b,
                &spk_b,
                opk_b.as_ref(),
                kem.as_ref(),
                &info,
            )?;
            (*key.as_bytes(), ct)
        }
    };
    Ok(key.into_iter().chain(ct.into_iter().flatten()).collect())
}

fn respond(fields: &Fields, by: Implementation, pq: Option<([u8; 64], KemBytes)>) -> Answer {
    let (ik_b, spk_b) = (fields.bytes("ik_b")?, fields.bytes("spk_b")?);
    let (ik_a, ek_a) = (fields.bytes("ik_a")?, fields.bytes("ek_a")?);
    let (opk_b, info) = (fields.optional("opk_b")?, fields.string("info")?);
    Ok(match by {
        Specification => {
            let kem = pq.map(|(seed, ct)| spec::decapsulate(seed, ct));
            let agreement = spec::respond(ik_b, spk_b, opk_b, ik_a, ek_a, kem, &info);
            agreement.map_err(worded)?.key.into()
        }
        Library => {
            let kem = pq.map(|(seed, ct)| KemKeyPair::from_seed(&seed).decapsulate(&ct));
            let [ik_b, spk_b] = [&ik_b, &spk_b].map(KeyPair::from_secret);
            let opk_b = opk_b.as_ref().map(KeyPair::from_secret);
            let (ik_a, ek_a) = (PublicKey::from_bytes(&ik_a)?, PublicKey::from_bytes(&ek_a)?);
            let (key, _) = hazmat::respond(
                &ik_b,
                &spk_b,
                opk_b.as_ref(),
                &ik_a,
                &ek_a,
                kem.as_ref(),
                &info,
            )?;
            key.as_bytes().into()
        }
    })
}

fn root_step(fields: &Fields, by: Implementation) -> Answer {
    let rk = fields.bytes("rk")?;
    let (secret, public) = (fields.bytes("secret")?, fields.bytes("public")?);
    Ok(match by {
        Specification => {
            let step = skye_specs::session::root_step(rk, secret, public);
            let (rk, ck_0, id) = step.ok_or(session::Error::SmallOrderKey)?;
            [&rk[..], &ck_0, &id].concat()
        }
        Library => session::internals::root_step(&rk, &secret, &public)?,
    })
}
