import math

import numpy as np
import pytest
from scipy import stats

import ising_core as ic
from ising_core.kernels import coins
from ising_core.kernels.coins import FACES, Odds
from ising_core.sampling.packed import Packed, draw_key

COUNT = 2**20


def flipped(key, whole, rest):
    heads = np.empty(COUNT, np.uint8)
    odds = Odds(np.full(COUNT, whole, np.uint16), np.full(COUNT, rest, np.float32))
    coins.flip(key, odds, np.empty(coins.BATCH // 4, np.int64), heads)
    return heads.view(bool)


def numbers(key):
    values = np.empty(COUNT)
    coins.uniforms(key, values)
    return values


def test_words_are_splitmix64():
    assert [coins.word(1234567, i) % 2**64 for i in (1, 2)] == [6457827717110365317, 3203168211198807973]


def test_a_coin_is_heads_exactly_when_its_number_is_below_the_probability():
    values = numbers(5)
    whole, rest = np.floor(values * FACES), np.random.default_rng(0).random(COUNT, np.float32)
    assert np.array_equal(flipped(5, whole, rest), values < (whole + rest) / FACES)  # every coin ties
    assert np.array_equal(flipped(5, 20_000, 0.5), values < 20_000.5 / FACES)
    assert stats.kstest(values, "uniform").pvalue > 1e-6
    assert stats.kstest(values * FACES % 1, "uniform").pvalue > 1e-6


def test_probabilities_0_and_1_hold_for_the_extreme_coins():
    values = numbers(7)
    assert values.min() < 1 / FACES and values.max() > 1 - 1 / FACES
    assert not flipped(7, 0, 0).any()
    assert flipped(7, FACES - 1, 1).all()


def test_the_kernels_odds_are_the_models():
    weights = [0, 1e-30, 1e-9, 0.3, 0.3, -0.3, 2, 9, 12, 1e308, math.inf]
    model = ic.Model(ic.lattice("chain", len(weights) + 1).replace(weights=weights), beta=1)
    packed = Packed(model)
    for odds, expected in (packed.p, model.bond_probability), (packed.tanh, model.tanh_beta):
        chances = ((odds.whole + odds.rest.astype(float)) / FACES)[packed.layout.slots]
        assert chances == pytest.approx(expected, rel=0, abs=1e-12)
        assert chances == pytest.approx(expected, rel=1e-7, abs=0)
        assert (chances[0], chances[-1]) == (0, 1)


def test_fair_coins_are_fair_and_unrelated():
    heads = np.empty(COUNT, np.uint8)
    coins.flip_fair(3, heads)
    for lag in (1, 8, 64):
        patterns = np.bincount(2 * heads[lag:] + heads[:-lag])
        assert np.abs(patterns / COUNT - 0.25).max() < 5.5 * math.sqrt(5 / 16 / COUNT)


def test_a_generator_with_32_bit_words_fills_the_whole_key():
    keys = [draw_key(np.random.MT19937(seed)) for seed in range(20)]
    assert len({key >> 32 for key in keys}) == len({key % 2**32 for key in keys}) == 20
