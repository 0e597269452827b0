"""Rewriting f-strings with `str.format`. From Python 3.12, a field may hold any quotes, a backslash or a line end."""

import ast
import re

STRING = re.compile(r"(?:\b(?P<prefix>[bBfFrRuU]{1,2}))?(?P<quote>\"\"\"|'''|\"|')")
IN_CODE = re.compile(rf"{STRING.pattern}|#.*|!=|[=<>]=|(?s:.)")
IN_STRING = re.compile(r"\\N\{[^}]*\}|\\[^{}]|\{\{|\}\}|.", re.DOTALL)
GAP, GAP_IN_BRACKETS = re.compile(r"(?: |\\\n)*"), re.compile(r"(?:\s|\\\n|#.*)*")
FIELD_ENDS = ("}", ":", "!")


def without_f_strings(code: str) -> str:
    """Code that Python can read already, or that no version can, is left as it is."""
    try:
        ast.parse(code)
    except SyntaxError:
        try:
            ast.parse(rewritten := _Reader(code).code())
        except (SyntaxError, RecursionError):
            return code
        return rewritten
    return code


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def code(self, in_field: bool = False) -> str:
        """Read to the end of the text or, in a field, of its expression."""
        result, depth = "", 0
        while token := IN_CODE.match(self.text, self.at):
            if in_field and not depth and token[0] in FIELD_ENDS:
                break
            if token["quote"]:
                result += self._strings(gap=GAP_IN_BRACKETS if depth or in_field else GAP)
            else:
                depth += (token[0] in "([{") - (token[0] in ")]}")
                result, self.at = result + token[0], token.end()
        return result

    def _strings(self, gap: re.Pattern[str]) -> str:
        """Strings that stand side by side are one, so they share a call."""
        start, templates, values = self.at, list[str](), list[str]()
        while (space := gap.match(self.text, self.at)) and (opening := STRING.match(self.text, space.end())):
            prefix, quote, self.at = (opening["prefix"] or "").lower(), opening["quote"], opening.end()
            template = self._template(quote, values if "f" in prefix else None)
            templates.append(prefix.replace("f", "") + quote + template + quote)
        return f"{' '.join(templates)}.format({', '.join(values)})" if values else self.text[start : self.at]

    def _template(self, end: str, values: list[str] | None) -> str:
        """Read a string, or a field's format, past its end. Without `values`, braces are just text."""
        result = ""
        while not self.text.startswith(end, self.at):
            if not (token := IN_STRING.match(self.text, self.at)):
                raise SyntaxError("unterminated string")
            self.at = token.end()
            if values is None:
                result += token[0].replace("{", "{{").replace("}", "}}")
            else:
                result += self._field(values) if token[0] == "{" else token[0]
        self.at += len(end)
        return result

    def _field(self, values: list[str]) -> str:
        expression = self.code(in_field=True)
        label = ""
        if expression.rstrip().endswith("="):  # as in {x=}
            label, expression = "{}", expression.rstrip().removesuffix("=")
            values.append(repr(f"{expression}="))
        values.append(f"({expression})")
        return f"{label}{{{self._template('}', values)}}}"
