"""Wrong answers for the tests of explanations."""

from tests.in_process import examine, run_of, solution_to, suite_of

NEAREST = """def find_closest_centroids(X, centroids):
    idx = np.zeros(len(X), int)
    for i, x in enumerate(X):
        least = np.inf
        for j, centroid in enumerate(centroids):
            distance = np.sum((x - centroid) ** 2)
            if distance < least:
                least = distance
                idx[i] = j
    return idx
"""
MEANS = """def compute_centroids(X, idx, k):
    centroids = np.zeros((k, X.shape[1]))
    for j in range(k):
        centroids[j] = X[idx == j].mean(axis=0)
    return centroids
"""


def changed(code, *old_and_new):
    for old, new in zip(old_and_new[::2], old_and_new[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    return code


def slipped(name, *old_and_new):
    return changed(solution_to(name), *old_and_new)


def report_on(name, code, seconds=10):
    return examine(suite_of(name), run_of(name, code, seconds))
