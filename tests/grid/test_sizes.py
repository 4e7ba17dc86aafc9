import numpy as np
from hypothesis import assume, example, given
from hypothesis import strategies as st
from scipy import stats

import scoregrid as sg
from scoregrid.grid.quadrature import quadrature_nodes
from scoregrid.grid.sizes import MASS_TOLERANCE, surely_fits


@given(st.floats(-1, 0.95), st.floats(0, 1), st.floats(-1, 1), st.integers(1, 15))
@example(0.887, 0, 0, 7)
def test_what_surely_fits_leaves_out_little(edge, variance, correlation, nodes):
    mean = edge - 4.5 * variance
    rates = sg.LogRates(mean, mean, variance, variance, correlation * variance)
    assume(surely_fits(rates))
    pairs = quadrature_nodes(rates, nodes)
    inside = stats.poisson.cdf(10, np.exp([pairs.home, pairs.away])).prod(axis=0)
    assert 1 - (pairs.weights * inside).sum() < MASS_TOLERANCE


def test_an_ordinary_match_surely_fits_and_a_rout_does_not():
    rates = sg.LogRates(np.log([1.6, 2.2, 4, 0.5]), np.log([1.2, 0.7, 0.5, 4]), 0.02, 0.02)
    assert surely_fits(rates).tolist() == [True, True, False, False]


def test_a_long_mixed_batch_equals_its_grids():
    generator = np.random.default_rng(0)
    rates = sg.LogRates(*generator.normal(0.3, 0.5, (2, 3000)), 0.03, 0.02, 0.01)
    rho = generator.uniform(-0.2, 0.1, 3000)
    assert 1000 < surely_fits(rates).sum() < 2500
    # A grid always measures what it leaves out.
    draws = np.trace(sg.score_grid(rates, rho).cells, axis1=1, axis2=2)
    np.testing.assert_allclose(sg.live_uncertain_probabilities(rates, rho).draw, draws, atol=1e-12)
