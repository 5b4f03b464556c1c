"""The report of a conformance run, and the error that a violated promise raises."""

from dataclasses import dataclass

PROMISE_TITLES = {
    1: "Unknown is not absent",
    2: "A reason is a reason",
    3: "A counterfactual is true",
    4: "Exclusion is earned",
    5: "Doubt is said",
    6: "Alerts come first",
    7: "Every sentence traces",
    8: "Same input, same bytes",
    9: "The model's own answer",
    10: "A verdict needs a reason",
    11: "Danger comes before diagnosis",
    12: "One answer everywhere",
    13: "No training patient leaves by default",
}


@dataclass(frozen=True)
class CheckResult:
    """How often one check applied. A failed check raises `ConformanceError` and has no result.

    Attributes:
        name: The name of the check function.
        promise: The promise's number, a key of `PROMISE_TITLES`.
        assertion_count: The number of conditions that were verified, over all cases.
    """

    name: str
    promise: int
    assertion_count: int

    @property
    def status(self) -> str:
        """`passed`, or `not applicable` if no case gave the check anything to verify."""
        return "passed" if self.assertion_count else "not applicable"


@dataclass(frozen=True)
class ConformanceReport:
    """The results of a run in which no check failed. `str` formats it as a table.

    Attributes:
        pack_id: The id of the checked pack.
        case_names: The names of the checked cases.
        results: The result of each check, by its name.
    """

    pack_id: str
    case_names: tuple[str, ...]
    results: dict[str, CheckResult]

    def __str__(self) -> str:
        lines = [
            f"{result.promise:>2}  {result.name:<36}{result.status:<16}{result.assertion_count or '':>6}".rstrip()
            for result in self.results.values()
        ]
        return "\n".join([f"Pack '{self.pack_id}', {len(self.case_names)} cases", *lines])


class ConformanceError(AssertionError):
    """A pack violates a promise.

    Attributes:
        promise: The promise's number.
        check_name: The name of the failed check.
        case_name: The name of the case, or None if the violation concerns all cases together.
        evidence_id: The id of the evidence at fault, if any.
    """

    def __init__(
        self,
        message: str,
        promise: int = 0,
        check_name: str = "",
        case_name: str | None = None,
        evidence_id: str | None = None,
    ) -> None:
        """Create the error.

        Args:
            message: The complete description of the violation.
            promise: The promise's number.
            check_name: The name of the failed check.
            case_name: The name of the case, if there is one.
            evidence_id: The id of the evidence at fault, if any.
        """
        super().__init__(message)
        self.promise = promise
        self.check_name = check_name
        self.case_name = case_name
        self.evidence_id = evidence_id
