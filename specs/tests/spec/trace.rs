//! Every intermediate value of one ButterKnife call. A failure here says which step is wrong.

use crate::support::{array, items, number, read};
use serde_json::Value;
use skye_specs::aes::round;
use skye_specs::block::{Block, xor};
use skye_specs::butterknife::{branch, butterknife, stk, tk1, tk2, trunk};

fn load() -> (Value, Block, Block) {
    let trace: Value = serde_json::from_str(&read("vectors/butterknife-trace.json")).unwrap();
    let (key, tweak) = (array(&trace["key"]), array(&trace["tweak"]));
    (trace, key, tweak)
}

#[test]
fn tweakey_words() {
    let (trace, key, tweak) = load();
    for r in 0..16 {
        assert_eq!(tk1(tweak, r), array(&trace["tk1"][r]), "TK1, round {r}");
        assert_eq!(tk2(key, r), array(&trace["tk2"][r]), "TK2, round {r}");
    }
}

#[test]
fn subtweakeys_and_states() {
    let (trace, key, tweak) = load();
    let follow = |rounds: &Value, j: u8, start: Block| {
        items(rounds).iter().fold(start, |state, step| {
            let r = number(&step["round"]);
            let subtweakey = stk(key, tweak, r, j);
            assert_eq!(subtweakey, array(&step["subtweakey"]), "STK({r}, {j})");
            let state = round(xor(state, subtweakey));
            assert_eq!(state, array(&step["state_after"]), "round {r}, branch {j}");
            state
        })
    };

    let block = array(&trace["block"]);
    let fork = array(&trace["fork_state"]);
    assert_eq!(follow(&trace["trunk"], 0, block), fork);
    assert_eq!(trunk(key, tweak, block), fork);

    for j in 1..=8 {
        let steps = &trace["branches"][usize::from(j) - 1];
        let last = stk(key, tweak, 15, j);
        assert_eq!(last, array(&steps["final_subtweakey"]), "STK(15, {j})");
        let state = follow(&steps["rounds"], j, fork);
        assert_eq!(xor(state, last), array(&steps["before_mask"]), "branch {j}");
        assert_eq!(
            branch(key, tweak, fork, j),
            array(&steps["output"]),
            "Y_{j}"
        );
    }
    assert_eq!(butterknife(key, tweak, block), array(&trace["output"]));
}
