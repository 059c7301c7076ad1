from Jasmin require import JArray.

clone export PolyArray as Array64  with op size <- 64.
