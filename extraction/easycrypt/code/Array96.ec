from Jasmin require import JArray.

clone export PolyArray as Array96  with op size <- 96.
