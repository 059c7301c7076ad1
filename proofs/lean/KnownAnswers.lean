import KnownAnswers.Fast
import Spec.Chain
import Spec.Skye

/-! The translated specification gives known answers from vectors/, by evaluation in the kernel.

This guards against a wrong constant in the specification and a slip in the translator. Each proof
unfolds the specification down to ButterKnife, rewrites it with `Fast.butterknife_eq`, and evaluates.
specs/tests/spec/lean.rs checks that the statements are lines of the vector files. -/

namespace KnownAnswers
open Spec

/-- The `n` bytes that the hexadecimal digits of `digits` spell, from left to right. -/
def hex (n digits : Nat) : List (BitVec 8) :=
  (List.range n).map fun i => BitVec.ofNat 8 (digits >>> (8 * (n - 1 - i)))

/-- The message keys of `steps` steps of a chain, from step `i` on, joined. -/
def message_keys (key id : Block) (i : BitVec 64) : (steps : Nat) → Option (List (BitVec 8))
  | 0 => some []
  | steps + 1 => (chain_next key id i).bind fun (next, message_key) =>
    (message_keys next id (i + 1) steps).map (message_key ++ ·)

local instance : DecidableEq (Except Refusal (List (BitVec 8)))
  | .ok a, .ok b => decidable_of_iff (a = b) (by simp)
  | .error a, .error b => decidable_of_iff (a = b) (by simp)
  | .ok _, .error _ | .error _, .ok _ => isFalse nofun

local macro "evaluate" : tactic => `(tactic| (
  simp only [message_keys, chain_next, chain_step, skye, fexp, fexp_seed, fexp_step, fexp_stream,
    first_call, counter_call, block_at, Option.bind_some, Fast.butterknife_eq,
    getD_map_range_strict]
  decide +kernel))

/-- An answer of the designers' code. Neither key nor tweak repeats one byte, so `h⁻¹` would fail. -/
theorem butterknife_answer :
    butterknife
      (hex 16 0x675ed090bb7262b40439fb3a31e0a9cd)
      (hex 16 0x9915e02823acb3252801d82471fb62c7)
      (hex 16 0x5b52e4abdd2e10ccc2ec41985717b282) =
    hex 32 0x0dd135b5af9ce20970927f26357e3cb2c2a94992d1353aab3aaf1af2b5b90ffa ++
    hex 32 0xc3f70a2ec7e7905206ad894b6f3dfaf35033be4b4f2694cb33e7efe391dba2ea ++
    hex 32 0x377658df68f88dcd9b2ab9d80ae5e35e4c553e414907a84b7bbbcb43e15f35b8 ++
    hex 32 0xa28b4d7bc178e856ed18ed6e3062958d1847b988be9992ab1526c61f89a3d144 := by
  evaluate

/-- The last byte is the first of `B_1`. -/
theorem fexp_answer :
    fexp (hex 16 0x98364a2cd1d3fb5d4f137e8cd7b9fae1)
      (hex 32 0xa77afab3d84b9dc66b1aabac50b0fbbc8f89ec5f79bd221616ca5f700608eca9) 225 =
    hex 32 0x97466df11c85cc3509fa4d66e5214b382ea6429bca1314b44fa63b3a0f07a3e1 ++
    hex 32 0x3294d20dd417a82a7388e11641a9b3f4431dd4c5c5c0abb83e67f811085ef7a4 ++
    hex 32 0x32cfb8b3398d9ac4f1dbe0aa80ec5bce48fb8e57c7cb180330be273ff1e69c35 ++
    hex 32 0xf14e740ae82a53329de92de9dbae502d015fc48dc30e2faa1e482bf789c42fba ++
    hex 32 0x65b6555966bdf1de486db02f7deb2b7f8220813dfc2d3a58d191d1d32805d69a ++
    hex 32 0x411e236f0a372b8ea796b50a7676623c546df2bccc1ea7dd861465b0765113b9 ++
    hex 32 0x4e6cbb311077364e4a5867ef7d053233aa7d909bbf33d58a5a9ac6ac87c55553 ++
    hex 1 0x60 := by
  evaluate

/-- Three samples. -/
theorem skye_three_samples :
    skye
      [hex 32 0xacfb210bd6c8fb4e3cd910b4a24a2ad9bb30b2fb253c649d8de3da970d560394,
       hex 32 0xe3f2c264d806aca54e019c2bf0fe282bd4b49280c790183afb5f69fb4d322603,
       hex 32 0x3d0141c5318113336b5e248acec88aeb64f33bdcf8e85f8c07e56f3ba35a8a67]
      (hex 32 0x298a868322f9045811e7d4f31834f3d84e5cea93fa2c705a2ba8897561b4e5e8) 69 =
    .ok (hex 32 0x8a0110bc2a00f3490987fe11acefa448d784a2c2d4aa4c3a60cb44f293fab8ae ++
      hex 32 0xf8eb47d39830643034524ab69e830fe1c2ea0f8ed341ef44d10c681262bf9efa ++
      hex 5 0x3448658149) := by
  evaluate

/-- Four samples. -/
theorem skye_four_samples :
    skye
      [hex 32 0x424dc2a8687c498ccbcee39b859205f57ff8b9ba41277601c77b39621ba19dc8,
       hex 32 0x870461db595d0bd237b363f437aadce2a7dc3ef0b7a191bd18323383e8ca23cf,
       hex 32 0x8f7d16219919c884698003c72c26b58f90ae9a345b47146d57cd20f3ba185e0e,
       hex 32 0x0b7d297b4cfcb8de6c575f5dfa79eb91963ced8d08ad2833f442e6f0535c3581]
      (hex 32 0xdd95d469490d247cffcd37d04396565bafb9176a08909858a8db670002bfd989) 139 =
    .ok (hex 32 0x54752b688efa148774bbed9ed919db55e8d72fe43764bbc7a60b8cd37a377131 ++
      hex 32 0xb459ea2b756346651d4afde2cc76742dde51168e9fb0e93e15b0880eeffb2a3a ++
      hex 32 0x7cd4a209ceea66ad2805279d5b8a7cfc7cda9836f51359514733a28c69e4debf ++
      hex 32 0x1b493c01507667e86f42c8ac40c9fcc670dad1f3a6ddf94c577eb2dbba6cca4e ++
      hex 11 0xd1015631bb3af248213e20) := by
  evaluate

/-- Two samples. -/
theorem skye_refuses_count :
    skye
      [hex 32 0xeaf5968218850bfaa7fc8635b82b2ff716ca0b9b48fa806ee48229d1a5debdf9,
       hex 32 0xe8555405951cb239f5c49204cd75b66554847e25bb200b09e99905b88891bbf5]
      (hex 32 0x9b397938f11b1bfaef8fc0f940437aa106553dccffdaeeb1a7dd3f847a946a73) 32 =
    .error .SampleCount := by
  evaluate

/-- The second sample is zero. -/
theorem skye_refuses_zero :
    skye
      [hex 32 0xeaf5968218850bfaa7fc8635b82b2ff716ca0b9b48fa806ee48229d1a5debdf9,
       hex 32 0x0000000000000000000000000000000000000000000000000000000000000000,
       hex 32 0xecac0429ef541772cc0861b4a77c9d81deed9cad43eb396dcd99718b97000ed5]
      (hex 32 0xc05b2339ec021e86578404a624f9db073d091865576ac6ac0ca46a9343acaacd) 32 =
    .error .ZeroSample := by
  evaluate

/-- The last two samples are equal. -/
theorem skye_refuses_repeat :
    skye
      [hex 32 0xeaf5968218850bfaa7fc8635b82b2ff716ca0b9b48fa806ee48229d1a5debdf9,
       hex 32 0xe8555405951cb239f5c49204cd75b66554847e25bb200b09e99905b88891bbf5,
       hex 32 0xecac0429ef541772cc0861b4a77c9d81deed9cad43eb396dcd99718b97000ed5,
       hex 32 0xecac0429ef541772cc0861b4a77c9d81deed9cad43eb396dcd99718b97000ed5]
      (hex 32 0x542a3d52f737eaa88ecc85a1cdf4216d898a0c0fe89ac9bc9570714c28c82c20) 32 =
    .error .RepeatedSample := by
  evaluate

/-- The first three steps of a chain. -/
theorem chain_answer :
    message_keys
      (hex 16 0x94fd734f0e11cceafe3475f0c0d9414c) (hex 16 0xe96f6cbe90478028ef438a6a97f49f90) 0 3 =
    some (hex 32 0x0c34fc28bbadc6eeb6770195d3a50503b8b3f410ae7eead0be7ada20abf193d9 ++
      hex 32 0xe76d5c9ab9f794890ab7a7d556156ea2a5fdc384fbed409bbf1542f9187449c6 ++
      hex 32 0x89ddf3ecf3150a4969bcf417e59c9e9ad82deba47c20e7211fc5d64a56d9220f ++
      hex 32 0x8e80e7adaf23734925c3cdc0b5a7aabc73796e50d9d22d44f26f1ce94d65f527 ++
      hex 32 0xf3988a22837a5e0595cab05e21fa93926bab27f6e8f7441c97e5ba1f7912688c ++
      hex 32 0x682be2da7e161983ade8c505a099f683e35a700a403c3883ae6b84cbd2ed93b2 ++
      hex 32 0x61b3c69a603a8a65a1dcc35cd89e7a6576c182dc60b23257b05241f5860f433e ++
      hex 16 0x00f000f484cb8cc537a4189a87592e48) := by
  evaluate

end KnownAnswers
