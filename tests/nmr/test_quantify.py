"""`quantify` on simulated spectra, whose contents are known."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from lassopath import nmr

PURE = nmr.simulated_library()
AMOUNTS = {"C03": 1.0, "C05": 0.5, "C11": 0.2, "C17": 0.05}
TRUTH = np.array([AMOUNTS.get(name, 0.0) for name in PURE.names])
Y = PURE.mixture(AMOUNTS)


def quantify(spectra, library=PURE.spectra, ppm=PURE.ppm, **options):
    options = {"names": PURE.names, "protons": PURE.protons, **options}
    return nmr.quantify(ppm, spectra, library, **options)


def mixtures(count, amounts=AMOUNTS, **options):
    return np.array([PURE.mixture(amounts, rng=k, **options) for k in range(count)]).T


@pytest.fixture(scope="module")
def result():
    return quantify(Y)


def test_amounts_are_recovered_and_the_guarantee_is_claimed(result):
    assert [row.name for row in result.table()] == list(AMOUNTS)
    assert result.coef == pytest.approx(TRUTH, abs=0.003)
    assert result.concentrations == pytest.approx(
        TRUTH / (TRUTH @ PURE.protons), rel=0.05
    )
    assert result.fitted + result.residuals == pytest.approx(Y)
    assert result.guaranteed and not result.shifts.any()
    assert "at most 0.05" in repr(result)


@pytest.mark.slow
@pytest.mark.parametrize("rho", [0.0, 0.9])
def test_level_holds_under_undeclared_autocorrelation(rho):
    found = quantify(mixtures(50, autocorrelation=rho))
    # More than 7 of 50 has a chance of 0.003 at the level 0.05.
    assert found.present[TRUTH == 0].any(axis=0).sum() <= 7
    assert found.present[TRUTH > 0].all()
    assert found.guaranteed.sum() >= 47
    noise = mixtures(50, {}, autocorrelation=rho)
    actual = (noise[1:] * noise[:-1]).sum(axis=0) / (noise**2).sum(axis=0)
    assert found.autocorrelation == pytest.approx(actual if rho else 0, abs=0.015)


@pytest.mark.parametrize("rho", [0.0, 0.9])
def test_detection_limits_are_met_and_are_not_far_too_high(rho):
    first = quantify(PURE.mixture(AMOUNTS, autocorrelation=rho))
    limits = first.detection_limits * first.coef[3] / first.concentrations[3]
    for share, least, most in (1.0, 0.99, 1.0), (0.25, 0.0, 0.3):
        amounts = dict(zip(PURE.names, share * limits, strict=True))
        found = quantify(mixtures(5, amounts, autocorrelation=rho))
        assert least <= found.present.mean() <= most


def test_weights_follow_noise_that_grows_with_the_signal():
    signal = PURE.mixture(AMOUNTS, noise=0)[:, None]
    spectra = signal + mixtures(4, {}) * np.sqrt(1 + signal)
    assert quantify(spectra).guaranteed.all()
    assert not quantify(spectra, variance_weights=False, max_shift=0).fits.any()


@pytest.mark.parametrize("noise", [0.0, 1.0])
def test_shifted_peaks_are_aligned_and_void_the_guarantee(noise):
    spectra = mixtures(5, shift=0.009, noise=noise)
    found = quantify(spectra)
    assert np.abs(found.coef - TRUTH[:, None]).max() < 0.005
    assert found.aligned.all() and not found.guaranteed.any()
    assert not quantify(spectra, max_shift=0).fits.any()


def test_multiplets_shift_separately_and_the_sign_is_that_of_ppm():
    pure = PURE.spectra[:, 3]
    upper = PURE.ppm > PURE.ppm[pure > 10].mean()
    y = np.interp(PURE.ppm - np.where(upper, 0.012, 0.009), PURE.ppm, pure)
    found = quantify((y + PURE.mixture({}))[::-1], PURE.spectra[::-1], PURE.ppm[::-1])
    assert found.coef[3] == pytest.approx(1, abs=0.01)
    assert found.shifts[3] == pytest.approx(0.012, abs=2e-4)
    assert "only after aligning" in found.verdict


@pytest.mark.parametrize("missing", [3, 17])
def test_a_compound_missing_from_the_library_is_reported_where_it_is(missing):
    found = nmr.quantify(PURE.ppm, Y, np.delete(PURE.spectra, missing, axis=1))
    assert not found.fits and not found.guaranteed
    assert found.unexplained[PURE.spectra[:, missing].argmax()]
    assert "does not fit" in repr(found)
    assert not any(row.guaranteed for row in found.table())


def test_a_rolling_baseline_is_fitted():
    baseline = 1e4 + 20 * np.sin(2 * PURE.ppm)
    found = quantify(Y + baseline)
    assert found.guaranteed
    assert found.coef == pytest.approx(TRUTH, abs=0.003)
    assert found.baseline == pytest.approx(baseline, abs=0.6)
    assert not quantify(Y + baseline, baseline=False, max_shift=0).fits


def test_noiseless_and_blank_spectra_show_nothing_false():
    assert quantify(PURE.mixture(AMOUNTS, noise=0)).coef == pytest.approx(
        TRUTH, rel=1e-8
    )
    blank = quantify(PURE.mixture({}))
    assert blank.table() == [] and blank.guaranteed


def test_water_is_masked_and_a_hidden_compound_has_no_limit():
    ppm = PURE.ppm + 2.0
    water = 1e-6 / ((ppm - 4.8) ** 2 + 1e-3) ** 4
    library = np.column_stack([PURE.spectra, water])
    found = nmr.quantify(ppm, Y + water, library)
    assert found.guaranteed and found.present[3]
    assert found.detection_limits[-1] == np.inf and not found.present[-1]
    assert np.isnan(found.fitted[water.argmax()])


def test_masking_cutting_out_and_blanking_agree():
    kept = np.abs(PURE.ppm - 2.0) > 0.3
    masked = quantify(Y, mask=[(2.3, 1.7)])
    cut = quantify(Y[kept], ppm=PURE.ppm[kept], library_ppm=PURE.ppm)
    for found in cut, quantify(Y * kept):
        assert found.guaranteed
        assert found.concentrations == pytest.approx(masked.concentrations, rel=0.005)


def test_units_and_direction_change_nothing(result):
    scales = np.geomspace(1e-80, 1e80, 20)
    found = quantify(
        Y[::-1] * 1e170, PURE.spectra[::-1] * scales, PURE.ppm[::-1].round(4)
    )
    assert found.concentrations == pytest.approx(result.concentrations, rel=1e-4)
    assert found.coef * scales / 1e170 == pytest.approx(result.coef, rel=1e-4)


def test_frames_give_names_and_each_spectrum_stands_alone(result):
    spectra = pd.DataFrame({"other": PURE.mixture({"C01": 1.0}), "ours": Y})
    library = pd.DataFrame(PURE.spectra, columns=PURE.names)
    protons = pd.Series(PURE.protons, PURE.names)[::-1]
    found = nmr.quantify(PURE.ppm, spectra, library, protons=protons)
    assert found["ours"].concentrations == pytest.approx(result.concentrations)
    assert found.to_frame().name.tolist() == ["C01", *AMOUNTS]
    assert found.verdict == (result.verdict,) * 2
    assert "ours" in repr(found)


def test_results_are_locked_and_pickle_and_inputs_are_untouched():
    ppm, y, library = PURE.ppm.copy(), Y.copy(), PURE.spectra.copy(order="F")
    found = quantify(y, library, ppm)
    assert (y == Y).all() and (library == PURE.spectra).all() and ppm.flags.writeable
    copy = pickle.loads(pickle.dumps(found))
    assert repr(copy) == repr(found)
    assert not copy.concentrations.flags.writeable


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"spectra": Y[None]}, "spectra must have one row per point"),
        ({"spectra": np.c_[Y, np.r_[Y[1:], np.nan]]}, "NaN at row 6499, column 1"),
        ({"spectra": np.c_[Y, 0 * Y]}, "constant outside the mask in column 1"),
        ({"library": PURE.spectra[1:]}, "library_ppm"),
        ({"library": PURE.spectra[:, [*range(19), 4]]}, "dependent: 'C04', 'C19'$"),
        ({"library": PURE.spectra * (TRUTH < 1)}, "no positive area for 'C03'"),
        ({"library_ppm": PURE.ppm + 10}, "library has no peak"),
        ({"ppm": np.r_[PURE.ppm[0], PURE.ppm[:-1]]}, "repeats at position 1"),
        ({"ppm": PURE.ppm * 600}, "^ppm runs from 300 to .* not in ppm"),
        ({"ppm": PURE.ppm**1.3}, "evenly spaced"),
        ({"names": ["a"] * 20}, "^names repeats 'a'"),
        ({"protons": TRUTH}, "protons must be positive, but is 0 for 'C00'"),
        ({"protons": {"C00": 1}}, "no count for 'C01'"),
        ({"mask": [1, 2, 3]}, "mask must be a list"),
        ({"mask": [(0, 3.5), (3.55, 9)]}, "points outside the mask"),
        ({"max_shift": 30}, "max_shift.*at most"),
        ({"alpha": 1}, "alpha must lie"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        quantify(**{"spectra": Y, **options})


def test_plot_shows_spectrum_fit_residual_and_verdict(result):
    _, ax = plt.subplots()
    assert result.plot(ax) is ax
    spectrum, fit, residual = (line.get_ydata() for line in ax.lines)
    assert spectrum == pytest.approx(Y) and (fit == result.fitted).all()
    assert np.ptp(residual - result.residuals) < 1e-9 and residual.max() < Y.min()
    assert ax.xaxis_inverted() and ax.get_title() == result.verdict


@pytest.mark.parametrize("noise", [0, 1e-4, 0.01, 0.1])
@pytest.mark.parametrize("amounts", [{"C00": 1}, {"C00": 1, "C01": 2}])
def test_a_missing_compound_in_a_very_clean_spectrum_gets_no_guarantee(amounts, noise):
    pure = nmr.simulated_library(4)
    spectrum = pure.mixture(amounts, noise=noise)
    found = nmr.quantify(pure.ppm, spectrum, pure.spectra[:, 1:])
    assert not found.guaranteed and not found.fits
    assert not noise or nmr.quantify(pure.ppm, spectrum, pure.spectra).guaranteed
