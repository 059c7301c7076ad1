from Jasmin require import JArray.

clone export PolyArray as Array128  with op size <- 128.
