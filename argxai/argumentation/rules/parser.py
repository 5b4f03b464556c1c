"""Parse the conditions and conclusions of rules. The text is never executed as code.

condition   = conjunction {"or" conjunction}
conjunction = unary {"and" unary}
unary       = "not" unary | "(" condition ")" | call | name [operator value]
call        = all(...) | any(...) | at_least(n, ...) | known(...) | unknown(...)
            | top(hypothesis) | probability(hypothesis) operator number | alert(name)
conclusion  = ["not"] name | alert(name) | undercut(rule)
"""

import re
from collections.abc import Callable, Collection
from fractions import Fraction

from argxai.argumentation.rules.conditions import (
    OPERATORS,
    Condition,
    Guard,
    KnownTest,
    RuleClaim,
    VariableComparison,
    build_at_least,
)
from argxai.argumentation.rules.symbols import RuleSymbolTable, format_probability_variable, format_top_variable
from argxai.argumentation.rules.theory import create_alert_claim, create_applicability_claim
from argxai.schema.errors import PackError, suggest_name

MAX_DEPTH = 40
MAX_COMPARISONS = 5_000  # Per condition, with its terms and scores expanded.

_TOKEN_PATTERN = re.compile(r"""\s*("[^"]*"|'[^']*'|[<>!=]=|[-+−]?\w[\w.+-]*%?|[-+−]?\.\d+|\S)""")
_NUMBER_PATTERN = re.compile(r"[-+]?(\d{1,15}\.?\d{0,15}|\.\d{1,15})(e[-+]?\d\d?)?")
_NAME_PATTERN = re.compile(r"""[-+−.]?\w|["'].+["']""")
_OPERATOR_ALIASES = {"==": "=", "≥": ">=", "≤": "<=", "≠": "!=", "is": "="}
_FUNCTIONS = ("all", "any", "at_least", "known", "unknown", "top", "probability", "alert")
KEYWORDS = frozenset({"and", "or", "not", "is"})


class RuleParser:
    """A recursive-descent parser for one condition or conclusion."""

    def __init__(self, text: str, symbols: RuleSymbolTable) -> None:
        """Tokenize the text.

        Args:
            text: One condition or conclusion.
            symbols: The names that `text` may reference.
        """
        self._tokens: list[str] = _TOKEN_PATTERN.findall(text.strip())[::-1]
        self._symbols = symbols
        self._depth = 0
        self.comparison_count = 0

    def parse_condition(self) -> Condition:
        """Return the text as a condition.

        Raises:
            PackError: If the syntax or a name is invalid.
        """
        condition = self._parse_disjunction()
        self._expect_end()
        return condition

    def parse_guard(self) -> Guard:
        """Return the text as a condition that depends only on the case.

        Raises:
            PackError: If the text is invalid or references a rule's conclusion.
        """
        return _require_guard(self.parse_condition(), "A term or score")

    def parse_conclusion(self) -> RuleClaim:
        """Return the text as a rule's conclusion.

        Raises:
            PackError: If it is not a claim, a hypothesis, the negation of either, `alert(name)` or `undercut(rule)`.
        """
        symbols = self._symbols
        is_negated = self._accept_token("not")
        name = self._parse_name()
        if not self._accept_token("("):
            if name in symbols.spec.finding_by_id and name not in symbols.spec.hypothesis_by_id:
                raise PackError(f"'{name}' is a finding, so it cannot be a conclusion.", cure="Conclude a claim.")
            if name not in symbols.claims and name not in symbols.spec.hypothesis_by_id:
                valid_names = [*sorted(symbols.claims), *symbols.spec.hypothesis_by_id]
                hint = f"{suggest_name(name, valid_names)} A new claim goes under 'claims'."
                raise PackError(f"'{name}' is not a defined claim or hypothesis.", cure=hint)
            claim = RuleClaim(name, not is_negated)
        elif is_negated or name not in ("alert", "undercut"):
            raise PackError("A conclusion must have the form X, not X, alert(name) or undercut(rule).")
        elif name == "alert":
            claim = create_alert_claim(self._parse_call_argument(symbols.alerts, "alert"))
        else:
            claim = create_applicability_claim(self._parse_call_argument(symbols.rules, "rule")).negate()
        self._expect_end()
        return claim

    def _parse_disjunction(self) -> Condition:
        return build_at_least(1, self._parse_sequence(self._parse_conjunction, "or"))

    def _parse_conjunction(self) -> Condition:
        operands = self._parse_sequence(self._parse_unary, "and")
        return build_at_least(len(operands), operands)

    def _parse_sequence(self, parse_operand: Callable[[], Condition], separator: str) -> list[Condition]:
        operands = [parse_operand()]
        while self._accept_token(separator):
            operands.append(parse_operand())
        return operands

    def _parse_unary(self) -> Condition:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise PackError(
                f"The condition is nested more than {MAX_DEPTH} levels deep.",
                cure="Split the condition into several rules.",
            )
        if self._accept_token("not"):
            condition: Condition = self._parse_unary().negate()
        elif self._accept_token("("):
            condition = self._parse_disjunction()
            self._expect_token(")")
        else:
            name = self._parse_name()
            self.comparison_count += self._symbols.comparison_counts.get(name, 1)
            if self.comparison_count > MAX_COMPARISONS:
                raise PackError(
                    f"The condition has more than {MAX_COMPARISONS} comparisons.",
                    cure="Split the condition into several rules.",
                )
            condition = self._parse_call(name.lower()) if self._accept_token("(") else self._parse_comparison(name)
        self._depth -= 1
        return condition

    def _parse_call(self, function: str) -> Condition:
        hypotheses = self._symbols.spec.hypothesis_by_id
        if function not in _FUNCTIONS:
            raise PackError(f"There is no function '{function}'.", cure=suggest_name(function, _FUNCTIONS))
        if function == "alert":
            return create_alert_claim(self._parse_call_argument(self._symbols.alerts, "alert"))
        if function == "top":
            hypothesis = self._parse_call_argument(hypotheses, "hypothesis")
            parent = self._symbols.spec.parent_by_subtype.get(hypothesis)
            return VariableComparison(format_top_variable(parent), "=", hypothesis)
        if function == "probability":
            variable = format_probability_variable(self._parse_call_argument(hypotheses, "hypothesis"))
            operator, text = self._expect_operator(variable), self._parse_name()
            number = _parse_number(text[:-1]) / 100 if text.endswith("%") else _parse_number(text)
            if not 0 <= number <= 1:
                raise PackError(
                    f"A probability must be in [0, 1], got {text}.", cure="Write the probability as 0.8 or as 80%."
                )
            return VariableComparison(variable, operator, float(number))
        if function in ("known", "unknown"):
            return KnownTest(self._parse_known_operand(), function == "known")
        required_count = Fraction(1)
        if function == "at_least":
            required_count = _parse_number(self._parse_name())
            self._expect_token(",")
        operands = self._parse_sequence(self._parse_disjunction, ",")
        self._expect_token(")")
        if required_count.denominator != 1 or not 1 <= required_count <= len(operands):
            raise PackError(
                f"The count of at_least must be an integer from 1 to {len(operands)} (its operand count), "
                f"got {float(required_count):g}."
            )
        return build_at_least(len(operands) if function == "all" else int(required_count), operands)

    def _parse_known_operand(self) -> Guard:
        """Return the operand of `known` or `unknown`: a finding of any type, or a condition."""
        symbols = self._symbols
        bare_name = self._tokens[-1].strip("\"'") if self._tokens[-2:-1] == [")"] else ""
        if bare_name not in symbols.comparison_counts and (finding := symbols.reader.match_finding(bare_name)):
            self._tokens.pop()
            operand: Guard = VariableComparison(finding.id, "=", finding.states[0] if finding.states else 0.0)
        else:
            operand = _require_guard(self._parse_disjunction(), "known() or unknown()")
        self._expect_token(")")
        return operand

    def _parse_comparison(self, name: str) -> Condition:
        symbols = self._symbols
        if name in symbols.terms:
            return symbols.terms[name]
        if name in symbols.scores:
            return symbols.scores[name].build_comparison(self._expect_operator(name), _parse_number(self._parse_name()))
        if name in symbols.claims or name in symbols.spec.hypothesis_by_id:
            return RuleClaim(name)
        finding = symbols.resolve_finding(name)
        if (operator := self._accept_operator()) is None:
            return symbols.build_presence_guard(finding)
        value = self._parse_name()
        if not finding.states or (finding.cuts and _NUMBER_PATTERN.fullmatch(value.replace("−", "-"))):
            return symbols.build_numeric_guard(finding, operator, float(_parse_number(value)))
        return symbols.build_state_guard(finding, operator, value)

    def _accept_operator(self) -> str | None:
        token = self._tokens[-1].lower() if self._tokens else ""
        if (operator := _OPERATOR_ALIASES.get(token, token)) not in OPERATORS:
            return None
        self._tokens.pop()
        return "!=" if token == "is" and self._accept_token("not") else operator

    def _expect_operator(self, name: str) -> str:
        if (operator := self._accept_operator()) is None:
            raise PackError(
                f"'{name}' is numeric, so it requires a comparison operator.",
                cure=f"Add a comparison, such as {name} >= 0.5",
            )
        return operator

    def _parse_call_argument(self, valid_names: Collection[str], kind: str) -> str:
        if (name := self._parse_name()) not in valid_names:
            raise PackError(
                f"There is no {kind} '{name}'.", cure=suggest_name(name, sorted(valid_names)) if valid_names else None
            )
        self._expect_token(")")
        return name

    def _parse_name(self) -> str:
        if not self._tokens or not _NAME_PATTERN.match(self._tokens[-1]) or self._tokens[-1].lower() in KEYWORDS:
            raise self._create_syntax_error("a name or number")
        token = self._tokens.pop()
        return token[1:-1] if token[0] in "\"'" else token

    def _accept_token(self, token: str) -> bool:
        is_match = bool(self._tokens) and self._tokens[-1].lower() == token
        if is_match:
            self._tokens.pop()
        return is_match

    def _expect_token(self, token: str) -> None:
        if not self._accept_token(token):
            raise self._create_syntax_error(f"'{token}'")

    def _expect_end(self) -> None:
        if self._tokens:
            raise self._create_syntax_error("the end")

    def _create_syntax_error(self, expected: str) -> PackError:
        actual = f"'{self._tokens[-1]}'" if self._tokens else "the end"
        return PackError(f"Expected {expected}, but found {actual}.")


def _parse_number(text: str) -> Fraction:
    if not _NUMBER_PATTERN.fullmatch(normalized_text := text.replace("−", "-")):
        raise PackError(f"'{text}' is not a number.", cure="Write the number with a decimal point and no unit.")
    return Fraction(normalized_text)


def _require_guard(condition: Condition, construct_name: str) -> Guard:
    if not isinstance(condition, Guard):
        raise PackError(f"{construct_name} can reference findings and model outputs, but not rule conclusions.")
    return condition
