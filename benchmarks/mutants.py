"""Small automatic changes to an answer's source: operators, axes, constants and dropped terms."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.Lt: [ast.LtE, ast.Gt],
}
NAMES = {
    **{"min": "max", "max": "min", "argmin": "argmax", "minimum": "maximum", "maximum": "minimum"},
    **{"sum": "mean", "mean": "sum", "all": "any", "float": "int", "log": "log2", "exp": "exp2", "inf": "pi"},
    **{"k": "dim", "dim": "k", "N": "k", "array": "asarray", "zeros": "ones", "standard_normal": "random"},
}


def mutants(source):
    """Yield (the changed line, the changed source), once for each different result."""
    tree = ast.parse(source)
    original = ast.unparse(tree)
    seen = {original}
    for index, node in enumerate(ast.walk(tree)):
        for replacement in _replacements(node):
            changed = copy.deepcopy(tree)
            target = list(ast.walk(changed))[index]
            text = ast.unparse(ast.fix_missing_locations(_Swap(target, replacement).visit(changed)))
            if text not in seen:
                seen.add(text)
                lines = zip(text.splitlines(), original.splitlines(), strict=False)
                yield next(new for new, old in lines if new != old).strip(), text


def _with(node, **fields):
    changed = copy.deepcopy(node)
    vars(changed).update(fields)
    return changed


def _replacements(node):
    match node:
        case ast.BinOp(left, op, right):
            return [left, right, *(_with(node, op=other()) for other in OPERATORS.get(type(op), ()))]
        case ast.AugAssign(target, op, value):
            return [ast.Assign([target], value), *(_with(node, op=other()) for other in OPERATORS[type(op)])]
        case ast.Compare(ops=[op]):
            return [_with(node, ops=[other()]) for other in OPERATORS.get(type(op), ())]
        case ast.UnaryOp(operand=operand) | ast.Attribute(operand, "T"):
            return [operand]
        case ast.Constant(bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(int(value) | float(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Attribute(attr=name) if name in NAMES:
            return [_with(node, attr=NAMES[name])]
        case ast.Name(name, ast.Load()) if name in ("min", "float"):
            return [_with(node, id=NAMES[name])]
        case ast.Call(keywords=keywords):
            return [_with(node, keywords=keywords[:i] + keywords[i + 1 :]) for i in range(len(keywords))]
        case ast.If():
            return [_with(node, test=ast.Constant(value)) for value in (True, False)]
        case ast.Assign([ast.Attribute(ast.Name("self")) | ast.Subscript()]):
            return [ast.Pass()]
    return []


class _Swap(ast.NodeTransformer):
    def __init__(self, target, replacement):
        self.target, self.replacement = target, replacement

    def visit(self, node):
        return self.replacement if node is self.target else self.generic_visit(node)
