from Jasmin require import JWord_array.

clone export WArray as WArray128  with op size <- 128.
