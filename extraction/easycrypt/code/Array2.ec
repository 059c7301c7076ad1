from Jasmin require import JArray.

clone export PolyArray as Array2  with op size <- 2.
