"""Messages that are ready to send: that a night is on or off, and a notice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import NamedTuple

from leagues.core.night_details import NightDetails, Timetable, about
from leagues.core.tonight import long_day
from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import Competition, Match, Notice

# Of results, of standings and of matches to come, so that a message stays readable.
MOST_LINES = 60
_FEWEST_UNDER_A_TITLE = 5


class Section(NamedTuple):
    title: str
    lines: Sequence[str]


@dataclass(frozen=True)
class ReadyMessage:
    subject: str
    sections: Sequence[Section]
    link: str

    @property
    def text(self) -> str:
        """With no columns or markup, which a group message would lose."""
        blocks = ("\n".join(filter(None, [title, *lines])) for title, lines in self.sections)
        return "\n\n".join(filter(None, [self.subject, *blocks, self.link]))


def night_message(competition: Competition, day: date, link: str) -> ReadyMessage:
    timetable = Timetable(competition)
    night = timetable.on(day)
    if not night.called_off:
        sections = [Section("", [night.in_words, night.notice]), *_matches(competition, day)]
        return signed(competition, long_day(day), sections, link)
    why = Section("", [night.reason, night.notice])
    sections = [why, *what_follows(timetable, day, with_matches=False)]
    return signed(competition, f"{long_day(day)} is called off", sections, link)


def notice_message(notice: Notice, link: str) -> ReadyMessage:
    return signed(notice.competition, "a notice", [Section("", [notice.text])], link)


def signed(
    competition: Competition, topic: str, sections: Sequence[Section], link: str
) -> ReadyMessage:
    """A message that begins with the competition's name, and ends with whom to ask."""
    if contact := about(competition).contact:
        sections = [*sections, Section("", [f"Contact: {contact}"])]
    return ReadyMessage(f"{competition}: {topic}", sections, link)


def what_follows(timetable: Timetable, day: date, *, with_matches: bool) -> Iterator[Section]:
    """The next night after `day`, and any before it that are off or only for moved matches."""
    for night in (each for each in timetable.nights.values() if each.date > day):
        if night.called_off:
            yield Section("", [called_off_in_words(night)])
            continue
        title = f"{'Rescheduled' if night.is_make_up else 'Next'}: {long_day(night.date)}"
        yield Section(title, [night.in_words, night.notice])
        if with_matches or night.is_make_up:
            yield from _matches(timetable.competition, night.date)
        if not night.is_make_up:
            return


def called_off_in_words(night: NightDetails) -> str:
    words = f"{long_day(night.date)} is called off" + (f": {night.reason}" if night.reason else ".")
    return " · ".join(filter(None, [words, night.notice]))


def shortened(sections: Sequence[Section]) -> list[Section]:
    """Past `MOST_LINES`, each keeps its first lines and says how many are left out."""
    if sum(len(lines) for _, lines in sections) <= MOST_LINES:
        return list(sections)
    most = MOST_LINES // _FEWEST_UNDER_A_TITLE
    share = MOST_LINES // min(len(sections), most)
    kept = [
        Section(title, [*lines[:share], _more(len(lines) - share)])
        for title, lines in sections[:most]
    ]
    return [*kept, Section("", [_more(sum(len(lines) for _, lines in sections[most:]))])]


def _more(count: int) -> str:
    return f"and {count:,} more on the site" if count > 0 else ""


def _matches(competition: Competition, day: date) -> list[Section]:
    matches = Match.objects.filter(stage__competition=competition, night__date=day)
    listed = list_matches(matches.exclude(status=Match.Status.WAITING), with_games=False)
    rounds = groupby(listed, lambda match: (match.stage, match.round_name))
    return shortened([Section(name, list(_round_lines(list(own)))) for (_, name), own in rounds])


def _round_lines(matches: list[ListedMatch]) -> Iterator[str]:
    for match in matches:
        if match.is_contested:
            own = match.own_time_and_place
            where = f"{match.where}: " if match.table and not match.own_place else ""
            yield f"• {where}{match.versus}" + (f" ({own})" if own else "")
    sides = (side for match in matches if not match.is_contested for side in match.sides)
    if resting := [side.name for side in sides if side.entries and not side.absent]:
        yield f"• No game: {', '.join(resting)}"
