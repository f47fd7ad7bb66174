import pytest

from svmlesson.kernels import Normalised, Spectrum, Subsequence
from svmlesson.widgets.strings import gram_of_dna, shared_subsequences, splice_sites


def test_the_bars_add_up_to_the_kernel():
    figure = shared_subsequences()
    for x, z in ("kernel", "kermel"), ("$a^$b", "$a^$"), ("abc", "xyz"):
        wanted = Normalised(Subsequence(3, 0.5))([x], [z])[0, 0]
        assert figure.set(x=x, z=z, length=3)["cosine"] == pytest.approx(wanted)
    assert not figure.set(x="").solved
    assert not figure.set(x="a" * 17).solved


def test_long_words_need_gaps():
    figure, (strings, _) = gram_of_dna(), splice_sites("donor", 30)
    assert figure.frame["K"] == pytest.approx(Normalised(Spectrum(3))(strings))
    solid = figure.set(kind="acceptor", length=8)
    gapped = figure.set(gaps=True)
    assert gapped["likeness"] > 10 * solid["likeness"]
    assert gapped["accuracy"] > solid["accuracy"] + 0.1
