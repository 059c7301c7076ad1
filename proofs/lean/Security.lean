import Security.DExt.Controls
import Security.FExp.Bound
import Security.Skye.Bound
import Security.Skye.Controls

/-! # The security theorems

Each proves a statement of `Security/Games.lean`, about the extracted specification and for the reductions named. -/

namespace Security

theorem fexp_bound : FExpBound FExp.reduction := FExp.bound

theorem dext_bound : DExtBound Spec.dext Spec.dext3 Spec.dext4 := DExt.bound

theorem skye_ccs : SkyeCcs skye (Skye.toDdh skye) fun dh A => FExp.reduction (Skye.toFExp dh A) := Skye.bound fexp_bound

end Security
