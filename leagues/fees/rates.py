"""What each fee, the nightly prize and the rolling pot's nightly part were on any date."""

from datetime import date, timedelta

from django.db.models import Q

from leagues.core.tonight import NightState, nights_with_states, tonights_date
from leagues.models import Competition, EarlierFee, Purse
from leagues.ranking.prizes import Stake

Kind = EarlierFee.Kind

# The `Prize.place` that stands for the nightly prize.
NIGHTLY = 0


def default_start(competition: Competition) -> date:
    """When a change with no date starts: tonight or, once its play has begun, tomorrow."""
    tonight = tonights_date(competition.club)
    played = Q(state__in=[NightState.BEGUN, NightState.OVER]) | Q(totals__isnull=False)
    has_begun = nights_with_states(competition).filter(played, date=tonight).exists()
    return tonight + timedelta(days=has_begun)


class Rates:
    def __init__(self, purse: Purse) -> None:
        prize = purse.prizes.filter(place=NIGHTLY).first()
        self.latest = {
            Kind.ENTRY: Stake(purse.entry_fee),
            Kind.NIGHT: Stake(purse.night_fee),
            Kind.NIGHT_PRIZE: prize.stake if prize else Stake(),
            Kind.DUES: Stake(purse.dues),
            Kind.POT: purse.pot_stake,
        }
        self._earlier = list(purse.earlier_fees.all())

    def on(self, day: date, kind: Kind) -> Stake:
        then = (fee.stake for fee in self._earlier if fee.kind == kind and day < fee.before)
        return next(then, self.latest[kind])

    def last_change(self) -> dict[Kind, date]:
        """The amounts that were saved most recently, each with the date from which it holds."""
        if not self._earlier:
            return {}
        newest = max(self._earlier, key=lambda fee: fee.pk)
        since = {Kind(fee.kind): fee.before for fee in self._earlier}
        return {kind: day for kind, day in since.items() if day == newest.before}

    def night_fee(self, day: date) -> int:
        return self.on(day, Kind.NIGHT).amount

    def has(self, kind: Kind) -> bool:
        """On any date."""
        return self.latest[kind] != Stake() or any(fee.kind == kind for fee in self._earlier)
