import Shipped.HyperscForgery.Scalars

/-! # Couplings that may fail with a chance of `n/q` -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Security.Dist
open Security hiding Bytes

variable [NistP256] [Algebra] [Curve] {α β γ δ : Type}

def Slack (n : Nat) (d : Dist α) (e : Dist β) (related : α → β → Prop) : Prop :=
  ∀ f g, (∀ a, f a ≤ 1) → (∀ b, 0 ≤ g b) → (∀ a b, related a b → f a ≤ g b) → d.mean f ≤ e.mean g + chance n

namespace Slack

variable {m n : Nat} {d : Dist α} {e : Dist β} {r r' : α → β → Prop} {s : γ → δ → Prop}

theorem of_coupled (h : Coupled d e r) : Slack n d e r := fun f g _ _ le => by
  have := h f g le
  have := chance_nonneg n
  grind

protected theorem pure {a : α} {b : β} (h : r a b) : Slack n (pure a) (pure b) r := of_coupled (.pure h)

theorem mono (h : Slack m d e r) (le : m ≤ n) (imp : ∀ a b, r a b → r' a b) : Slack n d e r' := fun f g one zero below => by
  have := h f g one zero fun a b related => below a b (imp a b related)
  have := chance_mono le
  grind

protected theorem bind {a : α → Dist γ} {b : β → Dist δ} (h : Slack m d e r) (rest : ∀ x y, r x y → Slack n (a x) (b y) s) :
    Slack (m + n) (d >>= a) (e >>= b) s := fun f g one zero le => by
  have := h (fun x => (a x).mean f) (fun y => (b y).mean g + chance n) (fun x => (a x).mean_le one)
    (fun y => Rat.add_nonneg ((b y).le_mean zero) (chance_nonneg n)) fun x y related => rest x y related f g one zero le
  simp only [mean_add, mean_const, mean_bind, chance_add] at this ⊢
  grind

theorem same {a : α → Dist γ} {b : α → Dist δ} {p : α → Prop} (h : d.Always p) (rest : ∀ x, p x → Slack n (a x) (b x) s) :
    Slack n (d >>= a) (d >>= b) s := fun f g one zero le => by
  simpa only [mean_add, mean_const, mean_bind] using h.mean_mono fun x hx => rest x hx f g one zero le

/-- Both sides draw one output, whose scalar is seldom among `ks`. -/
theorem avoiding (ks : List Scalar) : Slack ks.length randomOutput randomOutput fun a b => a = b ∧ a.scalar ∉ ks := fun f g one zero le => by
  have each := randomOutput.mean_mono (f := f) (g := fun o => g o + indicator (o.scalar ∈ ks)) fun o => by
    have := one o; have := zero o; have := le o o
    grind [indicator]
  have rare := Pr_among ks
  rw [mean_add] at each
  rw [Pr] at rare
  grind

end Slack
end Shipped.Hypersc.Forgery
