"""An edit that works is told as the fault only where nothing suggests that it makes up for another."""

from tests.checking.answers import changed, report_on

RESTARTS = """def best_of_restarts(X, starts):
    fits = [fit_kmeans(X, start) for start in starts]
    costs = [((X - centroids[labels]) ** 2).sum() for labels, centroids in fits]
    return fits[np.argmin(costs)]
"""
STOPS_ON_COST = """def run_k_means(X, initial_centroids, max_iters):
    centroids = initial_centroids + 0.0
    last = np.inf
    for _ in range(max_iters):
        idx = find_closest_centroids(X, centroids)
        cost = np.sum((X - centroids[idx]) ** 2)
        if cost == last:
            break
        last = cost
        centroids[idx] = compute_centroids(X, idx, len(centroids))[idx]
    return find_closest_centroids(X, centroids), centroids
"""


def test_where_edits_to_two_lines_both_work_neither_is_blamed():
    report = report_on("best_of_restarts", changed(RESTARTS, "X - centroids", "X + centroids"))
    assert report.line is None
    assert "Line 4 is one of two lines" in report.message
    assert "or perhaps line 3 has a sign" in report.message


def test_an_edit_without_a_rival_is_told_plainly():
    report = report_on("best_of_restarts", changed(RESTARTS, "fit_kmeans(X, start)", "fit_kmeans(start, X)"))
    assert "fit_kmeans(start, X)" in report.line
    assert "small change helps" not in report.message


def test_an_edit_that_only_switches_off_the_stopping_test_is_not_blamed():
    report = report_on("run_k_means", changed(STOPS_ON_COST, "np.sum((X - centroids[idx]) ** 2)", "len(set(idx))"))
    assert report.near_misses
    assert report.line is None


def test_a_right_helper_is_not_blamed_for_what_it_is_given():
    code = """def criterion(total, count, N):
    return count * np.log(N) - 2 * total
def bic(log_likelihood, N, k, d):
    return criterion(log_likelihood, k * (d + 1) * (d + 2) / 2, N)"""
    report = report_on("bic", code)
    assert report.cause.title == "Counts k free weights"
    assert "count * np.log" not in (report.line or "")


def test_an_unlikely_edit_gives_its_line_but_names_no_mistake():
    code = """def log_likelihood(self):
    gaps = self.X[:, None] - self.mu
    q = np.einsum("nki,kij,nkj->nk", gaps, np.linalg.inv(self.sigma), gaps)
    logs = np.log(self.pi) - (q + np.linalg.slogdet(2 * np.pi * self.sigma)[1])
    return np.logaddexp.reduce(logs, axis=1).sum()"""
    report = report_on("log_likelihood", code)
    assert report.cause is None
    assert report.line.startswith("logs =")
    assert "Either it leaves out a term" in report.message
