"""What is legal, but probably not meant.

A warning that designers learn to ignore is worse than none, so each rule here gives way to the idioms of sound trees.
"""

from bt.checks.warnings.arithmetic import fixed_answers
from bt.checks.warnings.flow import flow_mistakes
from bt.checks.warnings.lookups import missing_members
from bt.checks.warnings.meaning import misread_expressions
from bt.checks.warnings.misfits import misfits
from bt.checks.warnings.usage import idle_declarations
from bt.errors import Problem
from bt.language.definition import Definition
from bt.language.findings import CODES, Finding
from bt.language.silence import Silences

__all__ = ["CODES", "Finding", "Silences", "warnings_of"]

_RULES = (flow_mistakes, idle_declarations, fixed_answers, missing_members, misfits, misread_expressions)


def warnings_of(definition: Definition) -> list[Problem]:
    """All that are not silenced, the loader's own included. A `silence` with an unknown code is an error."""
    findings = [finding for rule in _RULES for finding in rule(definition)]
    findings += [Finding(code, place, message, hint) for place, message, hint, code in definition.warnings]
    silences = Silences(definition)
    return sorted({*silences.filter(findings), *silences.faults()})
