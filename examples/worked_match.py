"""Print the worked match, from ratings to the chance of each result."""

import math

import scoregrid as sg
from scoregrid.worked_match import WorkedMatch

match = WorkedMatch()
rates = match.log_rates()
home, away = match.home, match.away

print(f"1. Inputs: {home} at home to {away}, with no relocation, derby or motivation")
print(f"   baseline rate {match.baseline_rate}, so intercept {match.intercept:.3f}")
print(f"   {home}: attack {match.home_attack:.2f}, defence {match.home_defence:.2f}")
print(f"   {away}: attack {match.away_attack:.2f}, defence {match.away_defence:.2f}")
print(f"   home advantage {match.home_advantage}, rho {match.rho}")
print(
    f"   variances {rates.home_variance} and {rates.away_variance}, covariance {rates.covariance}"
)

print("\n2. Log rates and goal rates")
print(f"   {home}: exp({rates.home:.3f}) = {rates.home_rate:.3f}")
print(f"   {away}: exp({rates.away:.3f}) = {rates.away_rate:.3f}")

plain = sg.poisson_cells(rates.home_rate, rates.away_rate)
nil_home, nil_away = sg.poisson_probability(0, [rates.home_rate, rates.away_rate])
print("\n3. Poisson cells")
print(f"   P(0-0) = {nil_home:.4f} x {nil_away:.4f} = {plain[0, 0]:.4f}")

factors = sg.low_score_factors(rates.home_rate, rates.away_rate, match.rho)
corrected = sg.corrected_cells(rates.home_rate, rates.away_rate, match.rho)
print("\n4. The low-score correction\n   Score  Before  Factor   After")
for score in [(0, 0), (0, 1), (1, 0), (1, 1)]:
    cells = f"{plain[score]:8.2%}{factors[score]:8.3f}{corrected[score]:8.2%}"
    print(f"   {score[0]}-{score[1]}  {cells}")

fixed = sg.live_uncertain_probabilities(rates.fixed(), match.rho)
print("\n5. Outcomes at fixed rates")
print(f"   home win {fixed.home_win:.2%}, draw {fixed.draw:.2%}, away win {fixed.away_win:.2%}")

uncertain = sg.live_uncertain_probabilities(rates, match.rho)
print(f"\n6. Averaged over {sg.quadrature_nodes(rates).weights.size} pairs of log rates")
print("   Outcome   Fixed rates  With uncertainty")
names = ["Home win", "Draw", "Away win"]
for name, before, after in zip(names, fixed.outcomes, uncertain.outcomes, strict=True):
    print(f"   {name:8}{before:13.2%}{after:18.2%}")

step = math.sqrt(rates.home_variance)
print("\n7. Why the averages rise")
print(f"   exp(-{step:.2f}) = {math.exp(-step):.3f}, but exp({step:.2f}) = {math.exp(step):.3f}")
print(f"   {home}: expected goals {rates.home_rate:.3f} -> {uncertain.expected_home_goals:.3f}")
print(f"   {away}: expected goals {rates.away_rate:.3f} -> {uncertain.expected_away_goals:.3f}")
