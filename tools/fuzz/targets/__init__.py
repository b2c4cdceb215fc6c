"""What is fuzzed. A target's `run` makes one damaged input, and uses whatever is accepted as a game would."""

from tools.fuzz.targets.base import Target
from tools.fuzz.targets.expressions import Expressions
from tools.fuzz.targets.loader import Loader
from tools.fuzz.targets.lsp import LanguageServer
from tools.fuzz.targets.matches import Matches
from tools.fuzz.targets.programs import Programs
from tools.fuzz.targets.recordings import Recordings
from tools.fuzz.targets.review import Review
from tools.fuzz.targets.saves import Saves
from tools.fuzz.targets.scenarios import Scenarios
from tools.fuzz.targets.serving import Serving
from tools.fuzz.targets.studio import StudioApi

TARGETS: dict[str, type[Target]] = {
    "loader": Loader,
    "expressions": Expressions,
    "saves": Saves,
    "matches": Matches,
    "recordings": Recordings,
    "serve": Serving,
    "program": Programs,
    "scenarios": Scenarios,
    "review": Review,
    "lsp": LanguageServer,
    "studio": StudioApi,
}
