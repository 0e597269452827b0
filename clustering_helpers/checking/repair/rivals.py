"""Signs that an edit which works only makes up for a fault in another line."""

import ast
from contextlib import suppress
from itertools import dropwhile, islice, takewhile

from clustering_helpers.checking.repair.drafts import Draft, Hurdles
from clustering_helpers.checking.repair.editing import Edit
from clustering_helpers.checking.repair.search import Search
from clustering_helpers.checking.repair.trials import most_lines
from clustering_helpers.checking.repair.watching import Watched, watch

ABOUT_AS_LIKELY = 0.5  # the most by which a rival may cost more
MOST_TRIES, MOST_STEPS = 5, 1000


def rival_of(search: Search, found: Edit) -> Edit | None:
    """An edit to another line that is about as likely, and also repairs the answer. Likelier ones have been tried."""
    bench = search.bench
    untried = dropwhile(lambda edit: edit[2:] != found[2:], search.first_edits)
    likely = takewhile(lambda edit: edit.cost <= found.cost + ABOUT_AS_LIKELY, untried)
    elsewhere = (edit for edit in likely if (edit.version, edit.line()) != (found.version, found.line()))
    if not (rivals := list(islice(elsewhere, MOST_TRIES))):
        return None
    last_step = bench.steps + MOST_STEPS
    hurdles = Hurdles(bench, search.demands, search.start, search.watched.trial)
    for edit in rivals:
        if bench.steps > last_step or bench.stuck:
            break
        with suppress(SyntaxError):
            if not hurdles.failure(search.start.after(edit, edit.text())):
                return edit
    return None


def avoids_a_stop(search: Search, draft: Draft) -> bool:
    """Whether an edit to another line keeps a loop from ever reaching its `break`. Many do, whatever the fault."""
    (edit,), case = draft.edits, search.watched.trial.verdict.case
    tests = _stopping_tests(search.watched)
    if not tests or not tests.isdisjoint([edit.node, *edit.version.ancestors(edit.node)]):
        return False
    return not _stopping_tests(watch(search.bench, draft.versions, case, most_lines(case)))


def _stopping_tests(watched: Watched) -> set[ast.If]:
    """The `if` statements whose `break` was reached."""
    ran = set(watched.path)
    tests = ((version, node) for version in watched.given for node in version.parents if isinstance(node, ast.If))
    return {
        node
        for version, node in tests
        if isinstance(last := node.body[-1], ast.Break) and (version, last.lineno) in ran
    }
