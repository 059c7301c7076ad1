from Jasmin require import JArray.

clone export PolyArray as Array80  with op size <- 80.
