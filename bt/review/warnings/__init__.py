"""What is legal but probably not meant."""

from bt.errors import Problem
from bt.language.definition import Definition


def warnings_of(definition: Definition) -> list[Problem]:
    return list(definition.warnings)
