"""SciPy and scikit-learn give on our arrays what they give on NumPy's."""
import lanewise as lw
import numpy as np
import pytest
import sklearn
from scipy import cluster, differentiate, fft, integrate, optimize, signal, special, stats
from scipy.optimize import elementwise
from sklearn import linear_model, metrics, model_selection, naive_bayes, preprocessing

RANDOM = np.random.default_rng(0)
DATA = {"x": RANDOM.normal(size=40), "y": RANDOM.normal(size=40), "p": RANDOM.uniform(0.1, 0.9, 40),
        "table": RANDOM.normal(size=(40, 4)), "truth": RANDOM.integers(0, 2, 40), "label": RANDOM.integers(0, 3, 40)}

CALLS = {
    "describe": lambda xp, table, **_: stats.describe(table)[2:],
    "pearsonr": lambda xp, x, y, **_: stats.pearsonr(x, y),
    "ttest_ind": lambda xp, x, y, **_: stats.ttest_ind(x, y),
    "mannwhitneyu": lambda xp, x, y, **_: stats.mannwhitneyu(x, y),
    "quantile": lambda xp, table, **_: stats.quantile(table, 0.3),
    "rankdata": lambda xp, label, **_: stats.rankdata(label),
    "entropy": lambda xp, p, **_: stats.entropy(p),
    "bootstrap": lambda xp, x, **_: stats.bootstrap((x,), xp.mean, n_resamples=50, rng=1).standard_error,
    "logsumexp": lambda xp, x, y, **_: special.logsumexp(x + 1j * y),
    "softmax": lambda xp, table, **_: special.softmax(table, axis=0),
    "rfftn": lambda xp, table, **_: fft.rfftn(table),
    "fftconvolve": lambda xp, x, y, **_: signal.fftconvolve(x, y),
    "hilbert": lambda xp, x, **_: signal.hilbert(x),
    "resample": lambda xp, x, **_: signal.resample(x, 17),
    "butter": lambda xp, x, **_: signal.sosfilt(signal.butter(4, xp.asarray(0.3), output="sos"), x),
    "whiten": lambda xp, table, **_: cluster.vq.whiten(table),
    "cumulative_simpson": lambda xp, x, **_: integrate.cumulative_simpson(x),
    "tanhsinh": lambda xp, x, **_: integrate.tanhsinh(xp.exp, x[:3], x[:3] + 1).integral,
    "derivative": lambda xp, x, **_: differentiate.derivative(xp.sin, x).df,
    "rosen_hess": lambda xp, x, **_: optimize.rosen_hess(x[:4]),
    "find_root": lambda xp, p, **_: elementwise.find_root(lambda x, c: x**3 - c, (0 * p, p + 1), args=(p,)).x,
    "find_minimum": lambda xp, p, **_: elementwise.find_minimum(
        lambda x, c: (x - c) ** 2, (p - 2, p + 0.3, p + 3), args=(p,)).x,
    "StandardScaler": lambda xp, table, **_: preprocessing.StandardScaler().fit_transform(table),
    "PolynomialFeatures": lambda xp, table, **_: preprocessing.PolynomialFeatures().fit_transform(table),
    "LabelEncoder": lambda xp, label, **_: preprocessing.LabelEncoder().fit_transform(label * 3),
    "LogisticRegression": lambda xp, table, label, **_: (
        linear_model.LogisticRegression().fit(table, label).predict_proba(table)),
    "GridSearchCV": lambda xp, table, label, **_: model_selection.GridSearchCV(
        naive_bayes.GaussianNB(), {"var_smoothing": [1e-9, 1.0]}, cv=2).fit(table, label).predict(table),
    "train_test_split": lambda xp, table, y, **_: model_selection.train_test_split(table, y, random_state=0),
    "confusion_matrix": lambda xp, truth, label, **_: metrics.confusion_matrix(truth, label),
    "det_curve": lambda xp, truth, p, **_: metrics.det_curve(truth, p),
    "r2_score": lambda xp, table, **_: metrics.r2_score(table[:20], table[20:], multioutput="raw_values"),
    "rbf_kernel": lambda xp, table, **_: metrics.pairwise.rbf_kernel(table, table[:5]),
}


def results(name, xp):
    with sklearn.config_context(array_api_dispatch=True):
        found = CALLS[name](xp, **{key: xp.asarray(values, copy=True) for key, values in DATA.items()})
    return found if isinstance(found, tuple | list) else [found]


@pytest.mark.parametrize("name", CALLS)
def test_as_on_numpy(name):
    for ours, theirs in zip(results(name, lw), results(name, np), strict=True):
        assert isinstance(ours, lw.Array) and ours.shape == theirs.shape
        np.testing.assert_allclose(np.asarray(ours), theirs, rtol=1e-7, atol=1e-10)
