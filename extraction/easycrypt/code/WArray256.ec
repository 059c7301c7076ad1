from Jasmin require import JWord_array.

clone export WArray as WArray256  with op size <- 256.
