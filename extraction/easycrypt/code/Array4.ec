from Jasmin require import JArray.

clone export PolyArray as Array4  with op size <- 4.
