from Jasmin require import JArray.

clone export PolyArray as Array3  with op size <- 3.
