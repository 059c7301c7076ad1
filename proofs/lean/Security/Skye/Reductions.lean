import Security.Games

/-! The reductions that Skye's bound names. Each runs its adversary once. -/

namespace Security.Skye

variable {Q R : Type}

/-- A handshake in which `gx` and `gy` are the public keys behind sample `i`, counted from 0:
its public keys, and the samples after that one. -/
def embed (dh : Dh) (gx gy : Point) (i : Nat) : Dist (List Point × List Bytes) := do
  let a ← secretKey; let b ← secretKey; let c ← secretKey
  let g := dh.publicKey
  return match i with
    | 0 => ([gx, g a, g b, gy, g c], [(dh a (g b)).bytes, (dh a gy).bytes, (dh a (g c)).bytes])
    | 1 => ([g a, gx, gy, g b, g c], [(dh b gx).bytes, (dh c gx).bytes])
    | 2 => ([g a, gx, g b, gy, g c], [(dh c gx).bytes])
    | _ => ([g a, gx, g b, g c, gy], [])

/-- Plays the game with `gz` as a sample chosen at random. The samples before it are fresh, and those after it real. -/
def toDdh (kdf : Kdf) (dh : Dh) (v : Nat) (A : CcsAdversary) : DdhAdversary := fun gx gy gz => do
  let i ← below v
  let before ← dh.fresh.times i
  let handshake ← embed dh gx gy i
  ccs kdf v A (handshake.1, before ++ gz.bytes :: handshake.2)

/-- Passes a query on, and never refuses. -/
def forward (query : Q) (_ : Unit) : Adversary Q R (Option R × Unit) := .ask query fun r => .done (some r, ())

/-- Plays the game with its own oracle as the key derivation function: one query for each request that is answered. -/
def toFExp (dh : Dh) (A : CcsAdversary) : FExpAdversary Bool :=
  .draw (x3dh dh) fun handshake => (challenged (A handshake.1)).via forward ()

end Security.Skye
