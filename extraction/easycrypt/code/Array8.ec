from Jasmin require import JArray.

clone export PolyArray as Array8  with op size <- 8.
