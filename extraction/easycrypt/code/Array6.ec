from Jasmin require import JArray.

clone export PolyArray as Array6  with op size <- 6.
