"""Scoring for Pitch, with no Django and no I/O. See docs/engine.md.

The names in `__all__` are the public API. The modules behind them are private.
"""

from scoring.engine.documents import score
from scoring.engine.endings import Outcome, Reason
from scoring.engine.finals import judge_final
from scoring.engine.lines import Adjustment, Line, Passed, Played, TimeCalled, parse_line
from scoring.engine.points import Point
from scoring.engine.presets import PRESETS, Preset, resolve_rules
from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import Moon, Rules
from scoring.engine.scoreboard import Row, Scoreboard

__all__ = [
    "PRESETS",
    "Adjustment",
    "Code",
    "Line",
    "Moon",
    "Outcome",
    "Passed",
    "Played",
    "Point",
    "Preset",
    "Reason",
    "Refusal",
    "Row",
    "Rules",
    "Scoreboard",
    "TimeCalled",
    "judge_final",
    "parse_line",
    "resolve_rules",
    "score",
]
