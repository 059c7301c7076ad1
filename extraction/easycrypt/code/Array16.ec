from Jasmin require import JArray.

clone export PolyArray as Array16  with op size <- 16.
