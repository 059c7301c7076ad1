from Jasmin require import JArray.

clone export PolyArray as Array1  with op size <- 1.
