from Jasmin require import JArray.

clone export PolyArray as Array32  with op size <- 32.
