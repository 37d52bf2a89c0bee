"""Decides what becomes of each line sent to a game, so that none is lost or doubled.

A line names the line it follows, which tells what sheet its sender was looking at. It is applied
if the sheet has not grown since, is a twin if the sheet already says the same, and is otherwise
held for a person to settle. docs/sync.md has the whole protocol.
"""

from scoring.ledger.placing import write_final
from scoring.ledger.receiving import CONFLICTS, Receipt, receive
from scoring.ledger.settling import Choice, Clash, first_clash, settle
from scoring.ledger.state import Ledger, Record, State

__all__ = [
    "CONFLICTS",
    "Choice",
    "Clash",
    "Ledger",
    "Receipt",
    "Record",
    "State",
    "first_clash",
    "receive",
    "settle",
    "write_final",
]
