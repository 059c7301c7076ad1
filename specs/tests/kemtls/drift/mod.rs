//! The ProVerif and CryptoVerif models must not drift from the specification.
//!
//! The specification runs a handshake. The key schedule of each model's client and server is then
//! computed from the model's own text, on that handshake's messages, and must give the same secrets
//! and MACs. A model that this test cannot read fails it.

mod evaluate;
mod syntax;

use crate::handshake::{CLIENT_RANDOM, CLIENT_SEED, KEM, SERVER_SEED, run};
use evaluate::{Evaluator, Value};
use skye_specs::kemtls::handshake::{EARLY_SUITE, decaps, key_pair};
use skye_specs::kemtls::messages::*;
use skye_specs::kemtls::record::{HANDSHAKE, take_record, unprotect};
use skye_specs::kemtls::schedule::Secret;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::Path;
use syntax::Token::{Group, Word};
use syntax::{calls, declaration, items, names, parse};

const STAGES: [&str; 5] = ["ETS", "CHTS", "SHTS", "SATS", "CATS"];

/// What the specification did in one handshake.
struct Facts {
    mutual: bool,
    /// The names of the messages, in the order of the transcript.
    order: Vec<&'static str>,
    given: BTreeMap<String, Vec<u8>>,
    stages: [Secret; 5],
    /// The secret and the plaintext of each protected record.
    records: Vec<(Vec<u8>, Vec<u8>)>,
}

fn facts(mutual: bool) -> Facts {
    let mut flights = Vec::new();
    let session = run(mutual, |_, flight| flights.push(flight.clone())).unwrap();
    let mut given = BTreeMap::from(["msg_CCRT", "msg_SKC"].map(|name| (name.into(), Vec::new())));
    let (mut order, mut rest) = (Vec::new(), session.transcript);
    while let Some(&message_type) = rest.first() {
        let (body, after) = take_message(message_type, &rest).unwrap();
        let name = match message_type {
            CH => "CH",
            CCRT => "CCRT",
            SH => "SH",
            EE => "EE",
            SKC => "SKC",
            FINISHED if !after.is_empty() => "SF",
            FINISHED => "CF",
            _ => panic!("the models have no message of type {message_type}"),
        };
        given.insert(format!("msg_{name}"), message(message_type, &body));
        order.push(name);
        rest = after;
    }

    let hello = parse_client_hello(&given["msg_CH"]).unwrap();
    let ct_e = parse_server_hello(&hello, &given["msg_SH"]).unwrap().1;
    let ct_c = given["msg_SKC"].get(6..).unwrap_or_default().to_vec();
    for (name, seed, ciphertext) in [
        ("ss_S", SERVER_SEED, hello.ct_s),
        ("ss_e", CLIENT_RANDOM[32..96].try_into().unwrap(), ct_e),
        ("ss_C", CLIENT_SEED, ct_c),
    ] {
        let shared = decaps(&key_pair(KEM, seed), &ciphertext);
        given.extend(shared.map(|shared| (name.into(), shared.into())));
    }

    let mut records = Vec::new();
    for (flight, suite) in flights
        .iter()
        .zip([EARLY_SUITE, session.suite, session.suite])
    {
        let protected = take_record(HANDSHAKE, flight).map_or(flight.clone(), |(_, rest)| rest);
        let open =
            |secret: &Secret| Some((secret.into(), unprotect(suite, *secret, 0, &protected)?.1));
        records.extend(session.stages.iter().find_map(open));
    }
    Facts {
        mutual,
        order,
        given,
        stages: session.stages,
        records,
    }
}

fn same<T: PartialEq + Debug>(what: &str, model: T, specification: T) -> Result<(), String> {
    if model != specification {
        return Err(format!(
            "{what} differs: {model:?} is not {specification:?}"
        ));
    }
    Ok(())
}

fn check_process(evaluator: &Evaluator, facts: &Facts, encrypts: bool) -> Result<(), String> {
    let process = evaluator.process;
    let values = |functions: &[&str]| -> Result<Vec<_>, _> {
        let found = calls(process, functions).into_iter();
        found.map(|call| evaluator.value(call)).collect()
    };
    if facts.mutual {
        same(
            "the order of messages",
            &names(process, "msg_"),
            &facts.order,
        )?;
    }
    // CryptoVerif's model has a function for each stage, and ProVerif's a variable.
    for (name, secret) in STAGES.into_iter().zip(facts.stages) {
        let mut found = values(&[name])?;
        if found.is_empty() {
            found.push(evaluator.value(&[Word(name.to_lowercase())])?);
        }
        found.dedup();
        same(name, found, vec![secret.into()])?;
    }
    let macs = ["msg_SF", "msg_CF"].map(|name| facts.given[name][4..].to_vec());
    same("a MAC", values(&["mac", "HMAC", "verify"])?, macs.into())?;

    if encrypts && facts.mutual {
        let uses = calls(process, &["seal", "open"]);
        same("the number of records", uses.len(), facts.records.len())?;
        for (call, (secret, plaintext)) in uses.into_iter().zip(&facts.records) {
            let [function, Group(inner)] = call else {
                unreachable!("a call is a name and a group");
            };
            let argument = |index: usize| -> Value { evaluator.value(items(inner)[index]) };
            same("a record's key", &argument(0)?, secret)?;
            if function.is("seal") {
                same("a record's content", &argument(2)?, plaintext)?;
            }
        }
    }
    Ok(())
}

struct Model {
    folder: &'static str,
    processes: [&'static str; 2],
    encrypts: bool,
}

const PROVERIF: Model = Model {
    folder: "proverif/kemtls",
    processes: ["run_client", "run_server"],
    encrypts: true,
};

const CRYPTOVERIF: Model = Model {
    folder: "proofs/cryptoverif/kemtls",
    processes: ["client", "server"],
    encrypts: false,
};

impl Model {
    /// All the libraries in the folder.
    fn text(&self) -> String {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("..")
            .join(self.folder);
        let files = folder.read_dir().expect(self.folder);
        let paths: BTreeSet<_> = files.map(|file| file.unwrap().path()).collect();
        let is_library = |path: &&std::path::PathBuf| {
            path.extension().is_some_and(|e| e == "pvl" || e == "ocvl")
        };
        let read = |path| std::fs::read_to_string(path).unwrap() + "\n.\n";
        paths.iter().filter(is_library).map(read).collect()
    }

    fn check(&self, text: &str) -> Result<(), String> {
        let model = &parse(text);
        for facts in [facts(true), facts(false)] {
            for name in self.processes {
                let labels_used = &RefCell::default();
                let evaluator = Evaluator {
                    model,
                    process: declaration(model, "let", name)
                        .ok_or(format!("no {name}"))?
                        .1,
                    mutual: facts.mutual,
                    given: &facts.given,
                    labels_used,
                };
                check_process(&evaluator, &facts, self.encrypts)
                    .map_err(|error| format!("{name}, mutual = {}: {error}", facts.mutual))?;
                let named = names(model, "label_").into_iter().map(String::from);
                same("the set of labels", named.collect(), labels_used.take())?;
            }
        }
        Ok(())
    }

    /// The model must pass, and must fail with the given complaint after each change.
    fn test(&self, changes: &[(&str, &str, &str)]) {
        let text = self.text();
        assert_eq!(self.check(&text), Ok(()));
        for (from, to, complaint) in changes {
            let error = self.check(&text.replacen(from, to, 1)).expect_err(from);
            assert!(error.contains(complaint), "{from}: {error}");
        }
        for label in names(&parse(&text), "label_") {
            let renamed = text.replace(&format!("label_{label}"), "label_other");
            assert!(
                self.check(&renamed)
                    .is_err_and(|error| error.contains("differs"))
            );
        }
    }
}

#[test]
fn the_proverif_model_has_the_specifications_labels_and_order() {
    PROVERIF.test(&[
        (
            "(hs, label_c_hs_traffic",
            "(hs, label_s_hs_traffic",
            "CHTS differs",
        ),
        ("(ms, label_c_finished", "(ms, label_s_finished", "differs"),
        ("(to_sh, ee, ", "(ee, to_sh, ", "differs"),
        ("hash((to_sf, cf))", "hash(to_sf)", "CATS differs"),
        ("seal(chts", "seal(shts", "key differs"),
        (
            "chosen, (ee, skc, sf))",
            "chosen, (skc, ee, sf))",
            "content differs",
        ),
        (
            "new sk_e",
            "let x = msg_EE(empty) in new sk_e",
            "order of messages differs",
        ),
        (
            "const label_derived",
            "const label_new, label_derived",
            "labels differs",
        ),
    ]);
}

#[test]
fn the_cryptoverif_model_has_the_specifications_labels_and_order() {
    CRYPTOVERIF.test(&[
        (
            "(HS, label_c_hs_traffic",
            "(HS, label_s_hs_traffic",
            "CHTS differs",
        ),
        (
            "(MS, label_c_finished",
            "(MS, label_s_finished",
            "MAC differs",
        ),
        ("c_EE, c_SKC)", "c_SKC, c_EE)", "differs"),
    ]);
}
