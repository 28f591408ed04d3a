"""Spectra that the library does not fit: decoys, unknown peaks, pH and field."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from joblib import parallel_config

from lassopath import nmr
from lassopath.nmr.evidence.competition import pooled, qvalues
from lassopath.nmr.evidence.templates import DECOYS

PURE = nmr.simulated_library(30)
PPM = PURE.ppm
AMOUNTS = dict.fromkeys(PURE.names[:8], 0.5)
TRUE = np.arange(30) < 8


def lines(centres, heights=1.0, width=0.0015):
    shapes = 1 / (1 + ((PPM[:, None] - centres) / width) ** 2)
    return (shapes * heights).sum(axis=1)


def crowded(seed):
    """Eight shifted compounds among 150 lines that the library lacks."""
    rng = np.random.default_rng(seed)
    unknown = lines(rng.uniform(0.6, 4.3, 150), rng.lognormal(3, 1, 150))
    return PURE.mixture(AMOUNTS, shift=0.008, rng=rng) + unknown


def pair(centre, hertz, mhz=600):
    return centre + np.array([-0.5, 0.5]) * hertz / mhz


def with_library(y, column, **options):
    library = np.c_[column, PURE.spectra[:, :3]]
    return nmr.quantify(PPM, y + PURE.mixture({}), library, **options)


SPECTRA = np.array([crowded(seed) for seed in range(3)]).T


@pytest.fixture(scope="module")
def found():
    return nmr.quantify(PPM, SPECTRA, PURE.spectra, PURE.names, samples=list("abc"))


def test_false_compounds_are_tentative_and_true_ones_present(found):
    assert found.present[TRUE].mean() >= 0.9
    assert found.present[~TRUE].sum() <= 0.2 * found.present.sum()
    assert found.tentative[~TRUE].sum() > found.present[~TRUE].sum()
    assert (found.present == (found.qvalues <= 0.2)).all()
    assert ((found.present ^ found.tentative) == (found.coef > 0)).all()


def test_tentative_compounds_are_listed_apart(found):
    one = found[int(found.tentative.sum(axis=0).argmax())]
    sure, doubtful = repr(one).split("Tentative")
    rows = one.table(tentative=True)
    assert len(rows) == len(one.to_frame(tentative=True)) == one.tentative.sum()
    assert all(row.name in doubtful and row.name not in sure for row in rows)
    assert all(row.concentration > 0 and row.qvalue > 0.2 for row in rows)


def test_without_pooling_a_spectrum_stands_alone_in_any_worker(found, capsys):
    given = {"library": PURE.spectra, "pool": False, "fdr": 0.05}
    with parallel_config("threading"):
        both = nmr.quantify(PPM, SPECTRA[:, :2], **given, n_jobs=2, progress=True)
    assert "Spectra" in capsys.readouterr().err
    alone = nmr.quantify(PPM, SPECTRA[:, 1], **given)
    assert both[1].qvalues == pytest.approx(alone.qvalues)
    assert (alone.present == (alone.qvalues <= 0.05)).all()
    assert alone.coef == pytest.approx(found["b"].coef)


def test_qvalues_hold_their_rate_when_absent_compounds_score_as_decoys():
    rng, shares = np.random.default_rng(0), []
    for _ in range(400):
        scores = rng.standard_exponential((50, 1 + DECOYS))
        scores[:5, 0] += 6
        listed = qvalues(scores, np.ones(50, dtype=bool)) <= 0.2
        shares.append(listed[5:].sum() / max(listed.sum(), 1))
    assert 0.15 < np.mean(shares) < 0.2  # 0.2 · 45/50, with a standard error of 0.01


def test_other_spectra_help_a_compound_only_as_far_as_it_shows_itself():
    scores = {0: np.array([1.0, 0.0, 1.0]), 1: np.array([9.0, 9.0, 0.0])}
    assert pooled(scores)[0].tolist() == [2, 0, 1]


def test_nothing_is_aligned_onto_an_unknown_peak():
    unknown = 200 * lines(np.array([1.012]))
    one = with_library(
        PURE.mixture({"C01": 1}, noise=0) + unknown, lines(np.array([1, 4.35]))
    )
    assert np.flatnonzero(one.present).tolist() == [2]
    assert not one.aligned and one.coef[0] < 2
    assert one.unexplained[unknown.argmax()] and not one.guaranteed


def test_only_a_strong_multiplet_moves_far_and_it_moves_whole():
    def doublets(first, second):
        centres = np.r_[pair(2.54 + first, 15), pair(2.67 + second, 15)]
        return lines(centres, np.array([0.7, 1, 1, 0.7]))

    pure, moved = doublets(0, 0), doublets(0.008, 0.036)
    strong = with_library(300 * moved, pure)
    assert strong.present[0] and strong.coef[0] == pytest.approx(300, rel=0.02)
    assert strong.shifts[0] == pytest.approx(0.036, abs=3e-4)
    assert abs(with_library(4 * moved + crowded(0), pure).shifts[0]) <= 0.026
    assert abs(with_library(300 * moved, pure, multiplet_shift=0).shifts[0]) <= 0.021


def test_splittings_are_carried_to_the_field_of_the_spectrum():
    def compound(mhz):
        centres = np.r_[pair(1.48, 7.3, mhz), pair(3.1, 15, mhz)]
        return mhz * lines(centres, width=0.9 / mhz)

    y, pure = compound(800) / 8, compound(600)
    right = with_library(y, pure, library_mhz=600, spectrum_mhz=800)
    assert right.present[0] and right.coef[0] == pytest.approx(1 / 8, rel=0.03)
    assert with_library(y, pure).r2 < 0.9 < right.r2


def test_broad_lines_keep_their_area():
    centres = np.r_[pair(1.2, 7), pair(2.2, 7)]
    one = with_library(200 * lines(centres, width=0.0022), lines(centres))
    assert one.coef[0] == pytest.approx(200 * 0.0022 / 0.0015, rel=0.07)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fdr": 1}, "fdr must lie"),
        ({"library_mhz": 600}, "spectrum_mhz is missing"),
        ({"library_mhz": 14.1, "spectrum_mhz": 700}, "library_mhz must be a proton"),
        ({"library_mhz": 600, "spectrum_mhz": 80}, "within a factor"),
        ({"samples": ["a"]}, "1 names, for 3 spectra"),
        ({"samples": ["a", "b", "a"]}, "samples repeats 'a'"),
        ({"n_jobs": 0}, "n_jobs must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        nmr.quantify(PPM, SPECTRA, PURE.spectra, **options)


def test_a_compounds_panels_split_the_fit_into_its_curve_and_the_rest(found):
    _, ax = plt.subplots()
    assert found.plot(ax, sample="b", compound="C03") is ax
    assert ax.get_title("left").startswith("C03: present, q = ")
    assert len(ax.figure.axes) > 1
    for panel in ax.figure.axes:
        spectrum, rest, own, _ = (line.get_ydata() for line in panel.lines)
        near = np.isin(PPM, panel.lines[0].get_xdata())
        assert spectrum == pytest.approx(SPECTRA[near, 1])
        assert rest + own == pytest.approx(found.fitted[near, 1])
        assert own.max() > 20 and panel.xaxis_inverted()
    absent = found.names[np.argmin(found.coef[:, 0])]
    assert "not in the fit" in found.plot(compound=absent).get_title("left")


def test_the_overview_names_its_peaks_and_cuts_one_that_towers():
    y = PURE.mixture({"C00": 100, "C01": 1, "C02": 1})
    one = nmr.quantify(PPM, y, PURE.spectra[:, :3], ["$a^$", "b", "c"])
    ax = one.plot()
    ax.figure.draw_without_rendering()
    assert {text.get_text() for text in ax.texts} == {"$a^$", "b", "c"}
    assert ax.get_ylim()[1] < y.max() / 4 and "cut" in ax.get_ylabel()
    assert one.plot(ppm=(1, 2)).get_xlim() == pytest.approx((2, 1), abs=1e-3)
    with pytest.raises(ValueError, match="off the axis"):
        one.plot(ppm=(7, 8))
    with pytest.raises(ValueError, match=r"did you mean '.a..'"):
        one.plot(compound="$a$")


def test_a_trace_on_a_high_baseline_fills_its_panel():
    y = 1000 + 5000 * lines(np.array([1.01])) + 20 * lines(np.array([1.0]))
    library = np.c_[lines(np.array([1.0])), lines(np.array([1.01]))]
    ax = nmr.quantify(PPM, y + PURE.mixture({}), library).plot(compound="x0")
    own = ax.lines[2]
    heights = (own.get_transform() - ax.transAxes).transform(own.get_xydata())[:, 1]
    assert 0 < heights.min() < heights.max() - 0.2 < 0.8


def test_one_line_is_not_taken_for_two_multiplets():
    pure = lines(np.array([4.3, 4.338]))
    assert not with_library(crowded(0) + 900 * lines(np.array([4.318])), pure).present[
        0
    ]
    assert with_library(crowded(0) + 900 * pure, pure).present[0]


def test_the_main_compound_is_present_though_one_line_is_damped():
    centres, rng = np.array([3.04, 3.93]), np.random.default_rng(0)
    y = lines(centres, np.array([3, 1])) + 0.01 * lines(rng.uniform(1, 4.4, 30))
    assert with_library(5e4 * y, lines(centres, np.array([3, 2]))).present[0]


def test_a_coupling_may_differ_a_little_from_the_librarys():
    def quartet(hertz):
        return lines(np.r_[pair(2.54, hertz), pair(2.67, hertz)], width=0.001)

    one = with_library(300 * quartet(16.3), quartet(15))
    assert one.present[0] and one.coef[0] == pytest.approx(300, rel=0.05)


def test_no_qvalue_is_below_the_share_of_look_alikes_or_follows_the_seed(found):
    assert 0.03 < found.qvalues.min() < 0.04
    other = nmr.quantify(PPM, SPECTRA, PURE.spectra, rng=1)
    assert (other.present == found.present).all()
