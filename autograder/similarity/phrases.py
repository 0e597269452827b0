"""An answer as a set of phrases, without those that were handed out."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from zlib import crc32

from autograder.reading.document import Cell
from autograder.similarity.code import lines_of

LONGEST = 20_000  # characters of an answer that are compared
PHRASE = 3  # tokens or words
MOSTLY = 0.75  # of a statement's phrases must be shared for it to be highlighted
PASTED = re.compile(r"data:image/\w+;base64,[A-Za-z0-9+/=]+")
PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\([^)]*\)|<img [^>]*>")
WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")  # Chinese and Japanese have no spaces between words
NOT_WORDS = re.compile(
    r"\$\$.{1,1000}?\$\$|\$[^$\n]{1,300}\$|(?<=\\)[a-zA-Z]+", re.DOTALL
)  # formulas are naturally alike
FENCED = re.compile(r"^```.*\n((?:.*\n)*?)```", re.MULTILINE)
COMMENT = re.compile(r"#(.*)")

Span = tuple[int, int]  # where a phrase starts and ends in the text


@dataclass(frozen=True, eq=False)
class Answer:
    text: str
    is_code: bool
    phrases: frozenset[int]  # their checksums


class Reader:
    def __init__(self, handed_out: Iterable[Cell]) -> None:
        self.given_lines: set[tuple[str, ...]] = set()
        self.given_words: set[str] = set()
        self.answer, self.spans = cache(self._answer), cache(self._spans)  # many answers are the same
        for source, is_code in {(cell.source, cell.is_code) for cell in handed_out}:
            self.given_words.update(phrase for phrase, _ in _of_words(_as_compared(source)))
            for code in [source] if is_code else FENCED.findall(source):
                self.given_lines.update(line.tokens for line in lines_of(code))

    def _answer(self, text: str, is_code: bool) -> Answer:
        text = _as_compared(text)
        return Answer(text, is_code, frozenset(phrase for phrase, _ in self._phrases(text, is_code)))

    def _spans(self, answer: Answer, phrases: frozenset[int]) -> list[Span]:
        """Where these phrases are in the answer's text, in order and without overlaps."""
        found = defaultdict(list)
        for phrase, span in self._phrases(answer.text, answer.is_code):
            found[span].append(phrase in phrases)
        merged: list[Span] = []
        for start, end in sorted(span for span, shared in found.items() if sum(shared) >= MOSTLY * len(shared)):
            if merged and start <= merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return merged

    def comments(self, answer: Answer) -> set[str]:
        """The phrases of the student's own comments in code."""
        phrases = {phrase for comment in COMMENT.findall(answer.text) for phrase, _ in _of_words(comment)}
        return phrases - self.given_words

    def _phrases(self, text: str, is_code: bool) -> Iterator[tuple[int, Span]]:
        if is_code:
            return self._of_code(text)
        return ((crc32(phrase.encode()), span) for phrase, span in _of_words(text) if phrase not in self.given_words)

    def _of_code(self, text: str) -> Iterator[tuple[int, Span]]:
        """No phrase crosses from one statement to the next, so their order does not matter. A repeat counts anew."""
        rows, seen = [found.span(1) for found in re.finditer(r"(?m)^[ \t]*(.*)", text)], Counter[str]()
        for tokens, first, last in lines_of(text):
            if tokens not in self.given_lines:
                span = rows[min(first, len(rows) - 1)][0], rows[min(last, len(rows) - 1)][1]
                for phrase in _runs(("", *tokens, "")):
                    seen[phrase] += 1
                    yield crc32(phrase.encode(), seen[phrase]), span


def _as_compared(text: str) -> str:
    return PICTURE.sub("", PASTED.sub("", text)[:LONGEST]).strip("\n")


def _of_words(text: str) -> Iterator[tuple[str, Span]]:
    found = list(WORD.finditer(NOT_WORDS.sub(lambda formula: " " * len(formula[0]), text)))
    for at, phrase in enumerate(_runs([unicodedata.normalize("NFKC", word[0]).casefold() for word in found])):
        yield phrase, (found[at].start(), found[at + PHRASE - 1].end())


def _runs(tokens: Sequence[str]) -> Iterator[str]:
    return map(" ".join, zip(*(tokens[start:] for start in range(PHRASE)), strict=False))
