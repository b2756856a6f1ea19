"""One model of the made-up league, shared by the tests."""

from functools import cache

from ratings.simulated import league

from bracket.model.examples import examples_of
from bracket.model.fitting import fit


@cache
def examples():
    return examples_of(league()[0], range(2012, 2017))


@cache
def model():
    return fit(examples())
