(* The only assumptions of the equivalence proofs.

   Jasmin's library defines the AES instructions from two functions that it leaves abstract. We assume
   that they are the S-box and MixColumns of FIPS 197, as the specification writes them.
   AesTiesSound.ec shows that this contradicts none of the library's own axioms about them. *)

require import AllCore List.
from Jasmin require import JWord.
from Jasmin require AES.
require SpecAes.

axiom Sbox_is_spec (b : W8.t) : AES.Sbox b = SpecAes.sbox b.

axiom MixColumns_is_spec (s : W128.t) :
  W16u8.to_list (AES.MixColumns s) = SpecAes.mix_columns (W16u8.to_list s).
