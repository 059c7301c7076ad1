//! MuDH, pqMuDH and a session's root step.

use super::Implementation::{self, Library, Specification};
use super::{Answer, Operation};
use crate::fields::Fields;
use skye_crypto::mudh::hazmat::{self, KemKeyPair, KeyPair};
use skye_crypto::mudh::{Error, PublicKey};
use skye_specs::mudh::{self as spec, KemBytes, key_pair, public_key};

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

fn initiate(fields: &Fields, by: Implementation, pq: Option<(KemBytes, [u8; 32])>) -> Answer {
    let (ik_a, ek_a) = (fields.bytes("ik_a")?, fields.bytes("ek_a")?);
    let (ik_b, spk_b) = (fields.bytes("ik_b")?, fields.bytes("spk_b")?);
    let (opk_b, info) = (fields.optional("opk_b")?, fields.string("info")?);
    let (key, ct) = match by {
        Specification => {
            let kem = pq.map(|(pq_b, m)| spec::encapsulate(&pq_b, &m));
            let (kem, ct) = kem.transpose()?.unzip();
            let [ik_a, ek_a] = &[&ik_a, &ek_a].map(key_pair);
            let (spk_b, ik_b) = (&public_key(&spk_b)?, &public_key(&ik_b)?);
            let opk_b = opk_b.as_ref().map(public_key).transpose()?;
            let (opk_b, kem) = (opk_b.as_ref(), kem.as_ref());
            let agreement = spec::initiator_agreement(ik_a, ek_a, ik_b, spk_b, opk_b, kem, &info)?;
            (agreement.key.0, ct.map(|ct| *ct))
        }
        Library => {
            let kem = pq.map(|(pq_b, m)| hazmat::encapsulate(&pq_b, &m));
            let (kem, ct) = kem.transpose()?.unzip();
            let [ik_a, ek_a] = [&ik_a, &ek_a].map(KeyPair::from_secret);
            // In the same order, so that of several bad keys the same one is named.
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
            let kem = pq.map(|(seed, ct)| spec::decapsulate(&spec::kem_key_pair(&seed), &ct));
            let [ik_b, spk_b] = &[&ik_b, &spk_b].map(key_pair);
            let opk_b = opk_b.as_ref().map(key_pair);
            let (ik_a, ek_a) = (&public_key(&ik_a)?, &public_key(&ek_a)?);
            let (opk_b, kem) = (opk_b.as_ref(), kem.as_ref());
            let agreement = spec::responder_agreement(ik_b, spk_b, opk_b, ik_a, ek_a, kem, &info)?;
            agreement.key.0.into()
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

/// The crate runs this very function, which uses no back end.
fn root_step(fields: &Fields, _: Implementation) -> Answer {
    let rk = fields.bytes("rk")?;
    let (secret, public) = (fields.bytes("secret")?, fields.bytes("public")?);
    let (next, chain) = skye_specs::session::root_step(&rk, &secret, &public)?;
    Ok([next.0, chain.state.0].concat())
}
